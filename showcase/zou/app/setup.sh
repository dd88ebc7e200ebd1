. ./environment.sh
zou init-db
zou init-data
zou create-admin --password dummy-password demo@example.com
python prepare.py
