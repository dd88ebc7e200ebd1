. ./services.sh
netbox migrate --skip-checks
netbox shell --command "import prepare"
