exec taskdog-server --host 127.0.0.1 --port "$PORT"
