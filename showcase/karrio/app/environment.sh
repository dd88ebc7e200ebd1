export WORK_DIR="$DATA" DATABASE_ENGINE=sqlite3 DATABASE_NAME=karrio STATIC_ROOT_DIR="$DATA/static"
export SECRET_KEY=dummy-secret-dummy-secret-dummy-secret DEBUG_MODE=False DETACHED_WORKER=True
