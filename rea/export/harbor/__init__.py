"""Tasks for Harbor. `dataset` writes them, and each other module is the program of one container."""
