exec /opt/conda/bin/syncthing serve --home /srv/syncthing/home --no-browser --no-upgrade --no-restart
