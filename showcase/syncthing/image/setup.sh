python prepare.py

sh start.sh &
python steps.py seed.steps
kill $! && wait
