ARG NODE_IMAGE=node:24-bookworm-slim

FROM ${NODE_IMAGE} AS build
# better-sqlite3 is compiled when no prebuilt binary can be fetched.
RUN apt-get update \
  && apt-get install --yes --no-install-recommends python3 make g++ \
  && rm -rf /var/lib/apt/lists/*
WORKDIR /app
# The sources come after the install, so that changing them does not repeat it.
COPY package.json package-lock.json ./
COPY scripts scripts
RUN npm ci
COPY tsconfig.json ./
COPY migrations migrations
COPY src src
COPY dashboard dashboard
RUN npm run build && npm prune --omit=dev

FROM ${NODE_IMAGE}
ENV NODE_ENV=production \
  HOST=0.0.0.0 \
  UV_THREADPOOL_SIZE=16 \
  DATABASE_PATH=/app/data/scraper.db \
  LIBRARY_PATH=/app/library
WORKDIR /app
COPY --from=build /app/node_modules node_modules
COPY --from=build /app/dist dist
COPY assets assets
COPY --chmod=644 package.json ./
# A new volume takes its mode from these folders, and the container may be run as any user.
RUN install --directory --mode=777 --owner=node --group=node data library
VOLUME ["/app/data", "/app/library"]
USER 1000:1000
EXPOSE 3000
HEALTHCHECK --interval=30s --timeout=5s --start-period=30s \
  CMD ["node", "--eval", "fetch(`http://127.0.0.1:${process.env.PORT || 3000}/health/live`).then((reply) => process.exit(reply.ok ? 0 : 1), () => process.exit(1))"]
CMD ["node", "dist/src/main.js"]
