"""Tasks: their format, their grader, and their generation from a model."""
