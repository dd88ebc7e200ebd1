. "$POSTGRES"
# The first turns off the check-in with the makers' service, the second the look for updates.
export CLOUD_DISCONNECTED=true PIP_NO_INDEX=1 STAR_CTA_ENABLED=false BACKUP_ENABLED=false
export CELERP_DATA_DIR="$DATA/files" ACCESS_TOKEN_EXPIRE_MINUTES=1440
rm -f "$DATA/token"
celerp start &
python sign_in.py > "$DATA/token"
wait
