JOTTER_DATA_DIR="$DATA/vault" exec jotter --no-browser --host 127.0.0.1 --port "$PORT"
