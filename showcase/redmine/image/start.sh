# A new issue starts today, so a comparison with the recordings needs their day.
LD_PRELOAD=$(echo /usr/lib/*/faketime/libfaketimeMT.so.1)
export LD_PRELOAD FAKETIME="${CLOCK_SHIFT:-+0}" FAKETIME_DONT_FAKE_MONOTONIC=1
exec sh rails.sh server -u webrick --binding 127.0.0.1 --port 8140 --pid /dev/shm/redmine.pid
