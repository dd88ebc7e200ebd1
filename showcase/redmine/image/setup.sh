sh rails.sh runner /opt/showcase/admin.rb

sh start.sh &
python steps.py seed.steps
kill $! && wait
python -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())' \
    /var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default <pin.sql
