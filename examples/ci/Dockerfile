# A project's playbooks with a browser, for Kubernetes, GitLab or Jenkins. Build it from the project's root.
FROM node:22-bookworm
ENV SNAPREF_HOME=/opt/snapref
WORKDIR /project
COPY package.json package-lock.json ./
RUN npm ci && npx snapref runtime install --with-deps
COPY . .
CMD ["node_modules/.bin/snapref", "run"]
