ARG BASE
FROM ${BASE}
COPY . /opt/showcase
RUN useradd --create-home --home-dir /srv/gitea gitea && install -o gitea /opt/showcase/app.ini /srv/gitea
USER gitea
ENV GITEA_WORK_DIR=/srv/gitea
WORKDIR /srv/gitea
RUN sh -e /opt/showcase/seed.sh
CMD ["gitea", "--config", "/srv/gitea/app.ini", "web"]
