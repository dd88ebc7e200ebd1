"""Experiments on the operations that an API description lists and no recording shows."""
