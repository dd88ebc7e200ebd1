# Every call must carry the session id that the daemon names in its first refusal.
rm -f "$DATA/token"
(
    until id=$(curl -s -o /dev/null -w '%header{x-transmission-session-id}' "http://127.0.0.1:$PORT/transmission/rpc"); do
        sleep 0.2
    done
    echo "$id" >"$DATA/token"
) &
exec transmission-daemon --foreground --config-dir "$DATA" --download-dir /srv/downloads \
    --rpc-bind-address 127.0.0.1 --port "$PORT" --no-auth --no-dht --no-lpd --no-utp --no-portmap
