DAGSTER_HOME="$DATA" exec dagster-webserver --host 127.0.0.1 --port "$PORT" --module-name warehouse
