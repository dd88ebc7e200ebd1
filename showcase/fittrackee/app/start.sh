. ./environment.sh
gunicorn "fittrackee:create_app()" --bind "127.0.0.1:$PORT" --timeout 300
