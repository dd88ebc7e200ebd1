python steps.py seed.steps &
exec kinto start --ini kinto.ini
