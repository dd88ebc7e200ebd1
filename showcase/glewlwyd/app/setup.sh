sqlite3 "$DATA/glewlwyd.db" </usr/share/dbconfig-common/data/glewlwyd/install/sqlite3
cat >"$DATA/glewlwyd.conf" <<END
port = $PORT
bind_address = "127.0.0.1"
external_url = "http://127.0.0.1:$PORT"
login_url = "login.html"
api_prefix = "api"
log_mode = "console"
cookie_secure = 0
admin_session_authentication = "cookie,api_key"
user_module_path = "/usr/lib/glewlwyd/user"
user_middleware_module_path = "$DATA/middleware"
client_module_path = "/usr/lib/glewlwyd/client"
user_auth_scheme_module_path = "/usr/lib/glewlwyd/scheme"
plugin_module_path = "/usr/lib/glewlwyd/plugin"
hash_algorithm = "SHA512"
database = { type = "sqlite3"; path = "$DATA/glewlwyd.db"; }
END
mkdir "$DATA/middleware"

# The administrator that every new database has signs in, and makes an API key.
glewlwyd --config-file "$DATA/glewlwyd.conf" >"$DATA/log" 2>&1 &
trap "kill $!; wait" EXIT
api="http://127.0.0.1:$PORT/api"
curl -fsS --retry 20 --retry-connrefused -c "$DATA/cookies" "$api/auth/" --json '{"username": "admin", "password": "password"}'
curl -fsS -b "$DATA/cookies" -X POST "$api/key/" | jq -er .key >"$DATA/token"
