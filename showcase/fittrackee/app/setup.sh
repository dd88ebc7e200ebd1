. ./environment.sh
psql "$DATABASE_URL" --command "CREATE EXTENSION postgis"
ftcli db upgrade
ftcli users create demo --email demo@example.com --password dummy-password --tz Europe/Paris
psql "$DATABASE_URL" --set ON_ERROR_STOP=1 --file token.sql
