# A long-lived sandbox. The variables are in docs/docker.md.
#   TOOLQUAKE_TOKEN=… docker compose -f docker/compose.staging.yaml up --build --wait
name: toolquake-staging

services:
  sandbox:
    build:
      context: ..
      dockerfile: docker/Dockerfile
    restart: unless-stopped
    environment:
      TOOLQUAKE_TOKEN: ${TOOLQUAKE_TOKEN:?set it to a secret, which the control port will ask for}
      TOOLQUAKE_CONTROL_HOST: 0.0.0.0
      TOOLQUAKE_PROFILE: ${TOOLQUAKE_PROFILE-staging}
      TOOLQUAKE_PUBLIC_URL: ${TOOLQUAKE_PUBLIC_URL:-http://127.0.0.1:${TOOLQUAKE_PORT:-4700}}
    ports:
      - ${TOOLQUAKE_HOST:-127.0.0.1}:${TOOLQUAKE_PORT:-4700}:4700
      - ${TOOLQUAKE_CONTROL_HOST:-127.0.0.1}:${TOOLQUAKE_CONTROL_PORT:-4701}:4701
    volumes:
      - ${TOOLQUAKE_PROJECT:-..}:/project:ro
      - store:/data
    logging:
      driver: local # rotates: there is a line for each call

volumes:
  store:
