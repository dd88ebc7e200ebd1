# SQLite's locks are slow on a layered file system.
[ ! -e seeded.db ] || cp seeded.db /dev/shm/ihatemoney.db
export IHATEMONEY_SETTINGS_FILE_PATH=/opt/showcase/ihatemoney.cfg
exec flask --app app:application run --host 127.0.0.1 --port 8210
