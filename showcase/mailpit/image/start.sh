# Without compression, pin.py can rewrite the messages' headers.
exec /opt/conda/bin/mailpit --database /srv/mailpit/mailpit.db --compression 0 --enable-chaos \
    --listen 127.0.0.1:8180 --smtp 127.0.0.1:1025 --disable-version-check --smtp-disable-rdns
