# Gitea refuses to run as root.
export HOME=/srv/gitea PATH="$PATH:/opt/conda/bin"
exec setpriv --reuid gitea --regid gitea --clear-groups \
    gitea --work-path /srv/gitea --config /srv/gitea/app.ini "$@"
