sh rails.sh runner /opt/showcase/admin.rb

sh start.sh &
python steps.py seed.steps
kill $! && wait
sqlite3 -bail /dev/shm/redmine.db <pin.sql
cp /dev/shm/redmine.db /var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default
