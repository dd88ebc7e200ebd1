# The wheel lacks the template of its Swagger page, without which the server does not start.
docs=$(python -c "import sysconfig; print(sysconfig.get_path('purelib'))")/bukuserver/apidocs
mkdir -p "$docs"
echo "swagger: '2.0'" > "$docs/template.yml"
BUKUSERVER_DB_FILE="$DATA/bookmarks.db" exec bukuserver run --host 127.0.0.1 --port "$PORT"
