"""Exact JSON, pointers, clock formats and the byte budget."""
