. ./services.sh
uvicorn datajunction_server.api.main:app --host 127.0.0.1 --port "$PORT"
