useradd --create-home --home-dir /srv/gitea gitea
install --owner gitea app.ini /srv/gitea
sh gitea.sh migrate
sh gitea.sh admin user create --admin --must-change-password=false \
    --username demo --password dummy-password --email demo@example.com

sh start.sh &
python steps.py seed.steps
kill $! && wait
python -c 'import sqlite3, sys; sqlite3.connect(sys.argv[1]).executescript(sys.stdin.read())' \
    /srv/gitea/gitea.db <pin.sql
