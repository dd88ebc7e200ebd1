django-admin migrate --settings settings
