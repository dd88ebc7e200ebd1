ARG BASE
FROM ${BASE}
COPY . /opt/showcase
RUN useradd --create-home --home-dir /srv/prefect prefect
USER prefect
ENV PREFECT_HOME=/srv/prefect PREFECT_UI_ENABLED=false PREFECT_SERVER_ANALYTICS_ENABLED=false DO_NOT_TRACK=1
WORKDIR /opt/showcase
RUN sh -e seed.sh
CMD ["sh", "start.sh"]
