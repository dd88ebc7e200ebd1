"""The specification's planner, which `--rules core` uses in place of the general stages."""
