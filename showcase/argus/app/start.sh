. ./services.sh
django-admin runserver --noreload --skip-checks "127.0.0.1:$PORT"
