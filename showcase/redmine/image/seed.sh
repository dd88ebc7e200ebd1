ruby bin/rails runner /opt/showcase/admin.rb
sh /opt/showcase/start.sh &
python /opt/showcase/steps.py /opt/showcase/seed.steps
kill $! && wait
rm -f /tmp/redmine.pid
python -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())' \
    /var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default </opt/showcase/pin.sql
