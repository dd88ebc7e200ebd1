cd /usr/share/redmine
# WEBrick is not in Redmine's Gemfile, so Bundler would hide it.
RUBYLIB=$(echo /usr/share/rubygems-integration/all/gems/webrick-*/lib)
export RUBYLIB RAILS_ENV=production REDMINE_INSTANCE=default
exec ruby bin/rails "$@"
