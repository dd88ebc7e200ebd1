sh start.sh &
python steps.py seed.steps
kill $! && wait
python -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())' \
    /dev/shm/ihatemoney.db <pin.sql
cp /dev/shm/ihatemoney.db seeded.db
