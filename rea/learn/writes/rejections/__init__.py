"""When the application refuses a write, and in what words."""
