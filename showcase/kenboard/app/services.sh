export DB_HOST=127.0.0.1 DB_USER=root DB_MIGRATE_USER=root DB_NAME=board
export KENBOARD_ADMIN_KEY=dummy-token KENBOARD_SECRET_KEY=dummy-secret PERF_ENABLED=false
cd "$DATA"
mariadbd --no-defaults --user=root --datadir="$DATA/db" --socket="$DATA/socket" --bind-address=127.0.0.1 \
    --innodb-log-file-size=8M --character-set-server=utf8mb4 &
trap "kill $! || true; wait" EXIT
trap exit TERM
until mariadb-admin --no-defaults --socket="$DATA/socket" --silent ping; do
    kill -0 $!
    sleep 0.2
done
