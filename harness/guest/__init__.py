"""Programs that also run inside containers. Each is one file, and imports nothing of the harness."""
