gitea="gitea --config /srv/gitea/app.ini"
$gitea migrate
$gitea admin user create --admin --must-change-password=false \
    --username demo --password dummy-password --email demo@example.com
$gitea web &
python /opt/showcase/steps.py /opt/showcase/seed.steps
kill $! && wait
python -c 'import sqlite3, sys; sqlite3.connect("gitea.db").executescript(sys.stdin.read())' </opt/showcase/pin.sql
