# From the repository's root: docker build -f deploy/Dockerfile -t tickwork .
FROM node:24-bookworm AS build
WORKDIR /source
COPY . .
# Of the packages' install scripts, only that of the terminal's native module is needed.
RUN npm ci --ignore-scripts \
    && npm rebuild node-pty \
    && node scripts/build.js electron

FROM node:24-bookworm-slim
ARG CLAUDE_VERSION=2.1.358
RUN apt-get update \
    && apt-get install --yes --no-install-recommends bubblewrap ca-certificates git socat tini \
    && rm -rf /var/lib/apt/lists/* \
    && npm install --global "@anthropic-ai/claude-code@${CLAUDE_VERSION}" \
    && npm cache clean --force
COPY --from=build /source/package.json /opt/tickwork/
COPY --from=build /source/dist/electron /opt/tickwork/dist/electron
COPY --from=build /source/node_modules/node-pty /opt/tickwork/node_modules/node-pty
# The helper programs of the sandbox.
ARG SANDBOX=node_modules/@anthropic-ai/sandbox-runtime
COPY --from=build /source/${SANDBOX}/package.json /opt/tickwork/${SANDBOX}/
COPY --from=build /source/${SANDBOX}/vendor /opt/tickwork/${SANDBOX}/vendor
COPY --chmod=755 deploy/tickwork /usr/local/bin/tickwork

# The home folder holds the data folder, Claude Code's login and the agents' folders.
USER 1000:1000
ENV HOME=/home/node
WORKDIR /home/node
VOLUME /home/node
# tini collects the processes that agents leave behind.
ENTRYPOINT ["tini", "--", "tickwork"]
CMD ["run"]
