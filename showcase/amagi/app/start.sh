cd "$DATA"
exec amagi-crm serve --port "$PORT"
