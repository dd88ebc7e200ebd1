. ./services.sh
gunicorn --bind "127.0.0.1:$PORT" --timeout 300 netbox.wsgi
