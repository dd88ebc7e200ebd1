"""The gate: replays the recording through the engine, and decides which writes are served."""
