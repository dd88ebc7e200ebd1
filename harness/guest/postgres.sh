# For `. "$POSTGRES"` in setup.sh and start.sh: Debian's PostgreSQL runs on loopback until the script ends.
# Its files are in $DATA. The user `postgres` needs no password, and has a database of that name.
pg_ctl() {
    (cd / && runuser -u postgres -- /usr/lib/postgresql/*/bin/pg_ctl --silent --pgdata "$DATA/postgres" "$@")
}

if [ ! -d "$DATA/postgres" ]; then
    install -d -o postgres "$DATA/postgres"
    pg_ctl init --options "--auth=trust --encoding=UTF8 --no-sync"
fi
pg_ctl start --log "$DATA/postgres/log" --options "-c fsync=off -c jit=off -c unix_socket_directories="
trap 'pg_ctl stop' EXIT
trap exit TERM
