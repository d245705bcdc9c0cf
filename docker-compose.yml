# Runs as it is. Settings go in a .env file beside this one (see .env.example). Needs Compose 2.24 or later.
services:
  scraper-worker:
    build: .
    restart: unless-stopped
    init: true
    # To own the files yourself, set your uid and gid before the first start.
    # user: '1000:1000'
    env_file:
      - path: .env
        required: false
    # These win over .env, whose addresses and paths are meant for a run outside a container.
    environment:
      HOST: 0.0.0.0
      PORT: ${PORT:-3000}
      DATABASE_PATH: /app/data/scraper.db
      LIBRARY_PATH: /app/library
      SITE_PROFILES_PATH: /app/data/sites
    ports:
      - '${PUBLISH_ADDRESS:-127.0.0.1}:${PORT:-3000}:${PORT:-3000}'
    volumes:
      - data:/app/data
      # To share the library with a reader, put a folder that the user can write to here: ./manga:/app/library
      - library:/app/library
    # Keep this above SHUTDOWN_TIMEOUT_MS (8 seconds by default), so that chapters in flight can finish.
    stop_grace_period: 30s

  # A fleet, in place of the service above (see docs/fleet.md): docker compose up -d --scale worker=4 api worker
  postgres:
    profiles: [fleet]
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_DB: scraper
      POSTGRES_USER: scraper
      # No port is published. The password goes into a URL, so keep to letters and digits.
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:-scraper}
    volumes:
      - postgres:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets a new database up listens on its socket only.
      test: [CMD, pg_isready, --host=127.0.0.1, --username=scraper]
      interval: 2s
      retries: 30

  api:
    <<: &member
      profiles: [fleet]
      build: .
      restart: unless-stopped
      init: true
      env_file:
        - path: .env
          required: false
      volumes:
        - data:/app/data
        - library:/app/library
      stop_grace_period: 30s
    environment:
      <<: &member-settings
        HOST: 0.0.0.0
        PORT: ${PORT:-3000}
        DATABASE_URL: postgres://scraper:${POSTGRES_PASSWORD:-scraper}@postgres/scraper
        DATABASE_PATH: /app/data/scraper.db
        LIBRARY_PATH: /app/library
        SITE_PROFILES_PATH: /app/data/sites
      ROLE: api
    ports:
      - '${PUBLISH_ADDRESS:-127.0.0.1}:${PORT:-3000}:${PORT:-3000}'
    depends_on:
      postgres:
        condition: service_healthy

  worker:
    <<: *member
    environment:
      <<: *member-settings
      ROLE: worker
    depends_on:
      # With no ADMIN_API_KEY, the API makes the key in the shared data folder first.
      api:
        condition: service_healthy

volumes:
  postgres:
  data:
  library:
