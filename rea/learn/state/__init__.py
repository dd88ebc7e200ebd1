"""From reads to the initial state, and to the views that render it."""
