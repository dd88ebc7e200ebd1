. "$POSTGRES"
redis-server --bind 127.0.0.1 --save "" --dir "$DATA" >/dev/null &
trap "pg_ctl stop; kill $!" EXIT
export DB_HOST=127.0.0.1 DB_DATABASE=postgres KV_HOST=127.0.0.1 SECRET_KEY=dummy-secret-dummy-secret-dummy-secret
export PREVIEW_FOLDER="$DATA/previews" TMP_DIR="$DATA/tmp" MAIL_ENABLED=false MAIL_CHECK_DELIVERABILITY=false
