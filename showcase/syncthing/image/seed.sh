python prepare.py
syncthing serve &
python steps.py seed.steps
kill $! && wait
