export PREFECT_HOME=/srv/prefect PREFECT_UI_ENABLED=false
export PREFECT_SERVER_ANALYTICS_ENABLED=false PREFECT_CLOUD_ENABLE_ORCHESTRATION_TELEMETRY=false DO_NOT_TRACK=1
exec prefect server start --host 127.0.0.1 --port 8130 --no-services
