"""The default policy: a write is judged by its own effect, and any other difference makes values unknown."""
