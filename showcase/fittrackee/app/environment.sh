. "$POSTGRES"
export DATABASE_URL=postgresql://postgres@127.0.0.1/postgres UPLOAD_FOLDER="$DATA"
export APP_SECRET_KEY=dummy-secret-dummy-secret-dummy-secret UI_URL="http://127.0.0.1:$PORT"
