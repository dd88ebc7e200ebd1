export NETBOX_CONFIGURATION=configuration NETBOX_ROOT="$DATA"
. "$POSTGRES"
redis-server --bind 127.0.0.1 --save "" --dir "$DATA" >/dev/null &
trap "kill $! || true; pg_ctl stop" EXIT
