ARG BASE
FROM ${BASE}
COPY . /opt/showcase
WORKDIR /opt/showcase
USER nobody
CMD ["sh", "-c", "python steps.py seed.steps & exec kinto start --ini kinto.ini"]
