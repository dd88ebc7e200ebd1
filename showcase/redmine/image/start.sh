# Redmine makes many small queries, and SQLite's locks are slow on a layered file system.
cp /var/lib/dbconfig-common/sqlite3/redmine/instances/default/redmine_default /dev/shm/redmine.db
export DATABASE_URL=sqlite3:/dev/shm/redmine.db

# A new issue starts today, so a comparison with the recordings needs their day.
# libfaketime makes Ruby 15 times slower to start, so nothing else runs under it.
if [ -n "${CLOCK_SHIFT:-}" ]; then
    LD_PRELOAD=$(echo /usr/lib/*/faketime/libfaketimeMT.so.1)
    export LD_PRELOAD FAKETIME="$CLOCK_SHIFT" FAKETIME_DONT_FAKE_MONOTONIC=1
fi
exec sh rails.sh server -u webrick --binding 127.0.0.1 --port 8140 --pid /dev/shm/redmine.pid
