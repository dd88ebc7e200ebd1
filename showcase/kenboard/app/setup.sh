mariadb-install-db --no-defaults --datadir="$DATA/db" --auth-root-authentication-method=normal --innodb-log-file-size=8M
. ./services.sh
mariadb-admin --no-defaults --socket="$DATA/socket" create board
kenboard migrate
