python -m django migrate --settings settings --verbosity 0
DJANGO_SUPERUSER_PASSWORD=dummy-password python -m django createsuperuser --settings settings \
    --no-input --username admin --email admin@example.com

sh start.sh &
python steps.py seed.steps
kill $! && wait
python -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())' \
    /dev/shm/oscar.db <pin.sql
cp /dev/shm/oscar.db seeded.db
