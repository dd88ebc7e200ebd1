ARG BASE
FROM ${BASE}
COPY . /opt/showcase
RUN useradd --create-home --home-dir /srv/syncthing syncthing
USER syncthing
ENV STHOMEDIR=/srv/syncthing/home STNOUPGRADE=1 STNOBROWSER=1 STNORESTART=1
WORKDIR /opt/showcase
RUN sh -e seed.sh
CMD ["syncthing", "serve"]
