"""Stage 3. Which entity each recorded write was aimed at, and what it left behind."""
