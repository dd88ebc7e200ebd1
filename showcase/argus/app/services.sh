export DJANGO_SETTINGS_MODULE=settings DATABASE_URL=postgresql://postgres@127.0.0.1/postgres
export TIME_ZONE=UTC ARGUS_FRONTEND_URL="http://127.0.0.1:$PORT" ARGUS_PYPI_URL="http://127.0.0.1:$PORT"
. "$POSTGRES"
