# WEBrick is not in Redmine's Gemfile, so Bundler would hide it.
RUBYLIB=$(echo /usr/share/rubygems-integration/all/gems/webrick-*/lib)
export RUBYLIB
# A new issue starts today, so a comparison with the recordings needs their day.
LD_PRELOAD=$(echo /usr/lib/*/faketime/libfaketimeMT.so.1)
export LD_PRELOAD FAKETIME="${CLOCK_SHIFT:-+0}" FAKETIME_DONT_FAKE_MONOTONIC=1
exec ruby bin/rails server -u webrick --binding 127.0.0.1 --port 8140 --pid /tmp/redmine.pid
