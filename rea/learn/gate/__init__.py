"""Stage 7. The gate replays the recordings through the engine, and decides which writes are served."""
