# SQLite's locks are slow on a layered file system.
[ ! -e seeded.db ] || cp seeded.db /dev/shm/oscar.db
exec python -m django runserver --settings settings --noreload --skip-checks --nostatic 127.0.0.1:8000
