install -D config.toml "$DATA/.config/celerp/config.toml"
