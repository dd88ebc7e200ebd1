. ./services.sh
django-admin migrate --skip-checks
django-admin shell --command "import prepare"
