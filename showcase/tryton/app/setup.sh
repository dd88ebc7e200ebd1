cat >"$DATA/trytond.conf" <<CONF
[database]
uri = sqlite://
path = $DATA

[web]
listen = 127.0.0.1:$PORT
root = $DATA

[session]
timeout = 2592000
CONF
touch "$DATA/shop.sqlite" "$DATA/index.html"
echo dummy-password >"$DATA/password"
TRYTONPASSFILE="$DATA/password" trytond-admin -c "$DATA/trytond.conf" -d shop --email admin@example.com \
    --activate-dependencies -u party product
python log_in.py
