exec django-admin runserver --settings settings --noreload "127.0.0.1:$PORT"
