. ./environment.sh
karrio migrate
karrio shell --command "import prepare"
