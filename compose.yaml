# Contest with PostgreSQL, for a TLS proxy on the same machine. See docs/production.md.
name: contest

services:
  contest:
    build: .
    init: true
    restart: unless-stopped
    depends_on:
      database:
        condition: service_healthy
    environment:
      CONTEST_DATABASE_URL: postgresql://contest@database/contest
      # Apart from the URL, so that it may hold any character.
      PGPASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
      # A proxy on this machine arrives through the network's gateway.
      FORWARDED_ALLOW_IPS: 172.30.85.1
    ports:
      - "127.0.0.1:8501:8501"
    volumes:
      - workspace:/data

  database:
    image: postgres:17.6-bookworm
    restart: unless-stopped
    environment:
      POSTGRES_USER: contest
      POSTGRES_DB: contest
      POSTGRES_PASSWORD: ${POSTGRES_PASSWORD:?Set POSTGRES_PASSWORD}
    healthcheck:
      # Over TCP, since the socket answers already while the database is being made.
      test: ["CMD", "pg_isready", "--host", "127.0.0.1", "--username", "contest"]
      interval: 5s
      retries: 20
    volumes:
      - database:/var/lib/postgresql/data

networks:
  default:
    ipam:
      config:
        - subnet: 172.30.85.0/24
          gateway: 172.30.85.1

volumes:
  workspace:
  database:
