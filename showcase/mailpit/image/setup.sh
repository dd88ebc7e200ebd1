mkdir /srv/mailpit

sh start.sh &
python steps.py seed.steps
kill $! && wait
python pin.py /srv/mailpit/mailpit.db
