. ./environment.sh
exec gunicorn karrio.server.wsgi --bind "127.0.0.1:$PORT" --timeout 300
