. ./environment.sh
gunicorn zou.app:app --bind "127.0.0.1:$PORT" --timeout 300
