. ./services.sh
(cd "$(python -c 'import site; print(site.getsitepackages()[0])')/datajunction_server" && alembic upgrade head)
for name in demo amara jonas mei; do
    psql -h 127.0.0.1 -U postgres -c "INSERT INTO users (username, email, name, oauth_provider, kind, is_admin, created_at)
        VALUES ('$name', '$name@example.com', initcap('$name'), 'BASIC', 'USER', '$name' = 'demo', now())"
done
python -m prepare
