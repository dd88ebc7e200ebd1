. ./environment.sh
exec python -m gramps_webapi --config "$DATA/api.cfg" run --host 127.0.0.1 --port "$PORT" --use-wsgi
