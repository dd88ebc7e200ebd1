exec prefect server start --host 127.0.0.1 --port 8130 --no-services
