sh start.sh &
python steps.py seed.steps
kill $! && wait
python pin.py /srv/prefect/prefect.db
