exec trytond -c "$DATA/trytond.conf" -d shop
