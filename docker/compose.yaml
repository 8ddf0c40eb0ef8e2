# One run of the scenarios, with its reports in PROJECT/reports. The variables are in docs/docker.md.
#   docker compose -f docker/compose.yaml up --build --exit-code-from runner
name: toolquake

x-build: &build
  context: ..
  dockerfile: docker/Dockerfile

services:
  sandbox:
    build: *build
    environment:
      TOOLQUAKE_PUBLIC_URL: http://sandbox:4700
    volumes:
      - ${TOOLQUAKE_PROJECT:-..}:/project:ro
      - store:/data
    healthcheck:
      interval: 1s

  agent:
    build: *build
    command: demo --serve ${TOOLQUAKE_DEMO_AGENT:-careful} --host 0.0.0.0 --port 8000
    environment:
      TOOLQUAKE_PORT: 8000 # for the image's health check
    healthcheck:
      interval: 1s

  runner:
    build: *build
    # The control port stays on the sandbox's loopback: it needs no token, and the agent cannot reach it.
    network_mode: service:sandbox
    depends_on:
      sandbox: { condition: service_healthy }
      agent: { condition: service_healthy }
    user: root
    entrypoint: node /opt/toolquake/docker/as-owner.mjs
    command: >-
      run scenarios --sandbox http://127.0.0.1:4701 --agent ${TOOLQUAKE_AGENT_URL:-http://agent:8000}
      --repeat ${TOOLQUAKE_REPEAT:-1} --concurrency ${TOOLQUAKE_CONCURRENCY:-4}
      --db /reports/toolquake.db --junit /reports/junit.xml --html /reports/report.html
      ${TOOLQUAKE_RUN_FLAGS:-}
    environment:
      TOOLQUAKE_PROFILE: ${TOOLQUAKE_PROFILE:-}
      TOOLQUAKE_SEED: ${TOOLQUAKE_SEED:-}
    volumes:
      - ${TOOLQUAKE_PROJECT:-..}:/project:ro
      - ${TOOLQUAKE_PROJECT:-..}/reports:/reports
    healthcheck:
      disable: true

volumes:
  store:
