# The gateway on Postgres. docs/deploy.md has the steps.
name: keelson

services:
  gateway:
    build: ..
    # Other services on this network reach it as http://gateway:7411.
    command: [serve, --host, 0.0.0.0, --allow-host, gateway]
    env_file: .env
    environment:
      KEELSON_DATABASE_URL: postgres://keelson@postgres/keelson
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    volumes:
      - ./home:/data:ro
    ports:
      - 127.0.0.1:7411:7411
    depends_on:
      postgres: { condition: service_healthy }
    # Replies under way get 20 seconds, and the store 10 more.
    stop_grace_period: 35s
    restart: unless-stopped

  postgres:
    image: pgvector/pgvector:pg18
    environment:
      POSTGRES_USER: keelson
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set it in deploy/.env}
    volumes:
      - postgres:/var/lib/postgresql
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, -h, 127.0.0.1, -U, keelson]
      interval: 2s
      retries: 30
    restart: unless-stopped

volumes:
  postgres:
