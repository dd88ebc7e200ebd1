"""Recordings as records: reading, bodies, Evidence and secrets."""
