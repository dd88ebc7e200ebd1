"""The experiments, one a file, in the order in which `rea.explore.explorer` runs them."""
