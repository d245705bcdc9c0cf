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

volumes:
  data:
  library:
