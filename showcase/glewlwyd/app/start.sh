exec glewlwyd --config-file "$DATA/glewlwyd.conf"
