export DJANGO_SETTINGS_MODULE=settings
django-admin migrate
django-admin shell --command "import prepare"
