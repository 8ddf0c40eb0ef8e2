# The context is the package's root: a checkout, or an installed package, which is compiled already.
FROM node:24-slim AS package
WORKDIR /opt/toolquake
COPY . .
RUN if [ -d src ]; then npm ci --ignore-scripts --no-audit --no-fund && npm run build; fi \
  && rm -rf src node_modules \
  && chmod -R a+rX . \
  && chmod a+x dist/cli/main.js

FROM node:24-slim AS dependencies
WORKDIR /opt/toolquake
COPY --from=package /opt/toolquake/package.json /opt/toolquake/dist/package-lock.json ./
RUN npm ci --omit=dev --ignore-scripts --no-audit --no-fund

FROM node:24-slim
RUN ln -s /opt/toolquake/dist/cli/main.js /usr/local/bin/toolquake && mkdir /data /project && chown node:node /data
COPY --from=dependencies /opt/toolquake/node_modules /opt/toolquake/node_modules
COPY --from=package /opt/toolquake /opt/toolquake
ENV TOOLQUAKE_HOST=0.0.0.0 TOOLQUAKE_DB=/data/toolquake.db
# The `node` user, by number, so that Kubernetes can tell that it is not root.
USER 1000:1000
WORKDIR /project
VOLUME /data
EXPOSE 4700 4701
HEALTHCHECK --interval=5s --timeout=10s --start-period=60s \
  CMD ["node", "-e", "fetch(`http://127.0.0.1:${process.env.TOOLQUAKE_PORT || 4700}/healthz`).then(({ ok }) => process.exit(ok ? 0 : 1))"]
ENTRYPOINT ["toolquake"]
CMD ["serve"]
