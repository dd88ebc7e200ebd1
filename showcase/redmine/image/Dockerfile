ARG BASE
FROM ${BASE}
COPY . /opt/showcase
ENV RAILS_ENV=production REDMINE_INSTANCE=default
WORKDIR /usr/share/redmine
RUN sh -e /opt/showcase/seed.sh
CMD ["sh", "/opt/showcase/start.sh"]
