. ./services.sh
kenboard prod --bind "127.0.0.1:$PORT" --workers 1
