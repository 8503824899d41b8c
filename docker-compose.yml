# The site on PostgreSQL and Redis. See docs/running.md for the .env file that this needs.

x-getaway: &getaway
  build: .
  restart: unless-stopped
  environment:
    DATABASE_URL: postgresql://getaway:${POSTGRES_PASSWORD:?set it in .env}@postgres/getaway
    REDIS_URL: redis://redis
    GETAWAY_SECRET_KEY: ${GETAWAY_SECRET_KEY:?set it in .env}
    GETAWAY_URL: ${GETAWAY_URL:-http://localhost:8000}

services:
  postgres:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: getaway
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?set it in .env}
    volumes:
      - database:/var/lib/postgresql/data
    healthcheck:
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, getaway]
      interval: 3s
      retries: 20

  redis:
    image: redis:7
    restart: unless-stopped
    # Messages only wake workers, so there is nothing to keep.
    command: [redis-server, --save, ""]

  site:
    <<: *getaway
    command: [serve, --lan, --workers, "0"]
    ports:
      - 8000:8000
    depends_on:
      postgres: { condition: service_healthy }
      redis: { condition: service_started }
    healthcheck:
      test: [CMD, python, -c, "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/healthz')"]
      interval: 5s
      retries: 20

  worker:
    <<: *getaway
    command: [worker]
    depends_on:
      # The site migrates the database first.
      site: { condition: service_healthy }

volumes:
  database:
