# Two replicas of one sandbox, on PostgreSQL. The variables are in docs/docker.md.
#   TOOLQUAKE_TOKEN=… PGPASSWORD=… docker compose -f docker/compose.team.yaml up --build --wait
name: toolquake-team

x-replica: &replica
  build:
    context: ..
    dockerfile: docker/Dockerfile
  restart: unless-stopped
  depends_on:
    database: { condition: service_healthy }
  environment:
    TOOLQUAKE_DB: postgres://toolquake@database/toolquake
    PGPASSWORD: &password ${PGPASSWORD:?set it to a secret, which the database will ask for}
    TOOLQUAKE_TOKEN: ${TOOLQUAKE_TOKEN:?set it to a secret, which the control port will ask for}
    TOOLQUAKE_CONTROL_HOST: 0.0.0.0
    TOOLQUAKE_PROFILE: ${TOOLQUAKE_PROFILE-staging}
    TOOLQUAKE_PUBLIC_URL: ${TOOLQUAKE_PUBLIC_URL:-http://sandbox:4700}
    TOOLQUAKE_KEEP_DAYS: ${TOOLQUAKE_KEEP_DAYS:-}
    TOOLQUAKE_KEEP_MB: ${TOOLQUAKE_KEEP_MB:-}
  networks:
    default:
      aliases: [sandbox] # one name for both
  volumes:
    - ${TOOLQUAKE_PROJECT:-..}:/project:ro
  logging:
    driver: local # rotates: there is a line for each call

services:
  database:
    image: postgres:17
    restart: unless-stopped
    environment:
      POSTGRES_USER: toolquake
      POSTGRES_PASSWORD: *password
    volumes:
      - store:/var/lib/postgresql/data
    healthcheck:
      # Over TCP, since the server that sets up a new database listens only on its socket.
      test: [CMD, pg_isready, --host, 127.0.0.1, --username, toolquake]
      interval: 2s
      start_period: 60s

  first:
    <<: *replica
    ports:
      - ${TOOLQUAKE_HOST:-127.0.0.1}:4700:4700
      - ${TOOLQUAKE_CONTROL_HOST:-127.0.0.1}:4701:4701

  second:
    <<: *replica
    ports:
      - ${TOOLQUAKE_HOST:-127.0.0.1}:4710:4700
      - ${TOOLQUAKE_CONTROL_HOST:-127.0.0.1}:4711:4701

volumes:
  store:
