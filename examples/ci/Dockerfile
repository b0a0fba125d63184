# A project's playbooks with a browser, for Kubernetes, GitLab or Jenkins. Build it from the project's root.
# List node_modules and snapref-results in .dockerignore.
FROM node:24-bookworm
ENV SNAPREF_HOME=/opt/snapref
# A container's default seccomp profile denies the user namespaces that Chrome's sandbox needs.
# Remove this line if yours allows them, or if you test pages that you do not trust.
ENV SNAPREF_NO_SANDBOX=1
WORKDIR /project
COPY package.json package-lock.json ./
RUN npm ci
# The config comes before the browser, because its browserVersion decides which one is installed.
COPY --chown=node:node . .
# apt needs root. Afterwards the image's user gets the browser, and a folder to write results to.
RUN npx --no snapref runtime install --with-deps && chown -R node:node "$SNAPREF_HOME" && chown node:node /project
# This is the user `node`, by number, which Kubernetes needs for runAsNonRoot.
USER 1000:1000
CMD ["node_modules/.bin/snapref", "run"]
