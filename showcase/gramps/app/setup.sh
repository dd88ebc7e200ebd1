. ./environment.sh
mkdir debian media
ln -s /usr/lib/python3/dist-packages/gi debian/
cat >api.cfg <<END
TREE = "Family"
SECRET_KEY = "dummy-secret-dummy-secret-dummy-secret"
USER_DB_URI = "sqlite:///$DATA/users.db"
SEARCH_INDEX_DB_URI = "sqlite:///$DATA/search.db"
MEDIA_BASE_DIR = "$DATA/media"
DISABLE_TELEMETRY = True
END
python -m prepare >token
