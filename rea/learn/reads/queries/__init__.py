"""Finds the query plan that reproduces a list tool's recordings."""
