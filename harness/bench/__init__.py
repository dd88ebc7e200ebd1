"""Benchmarks. Each figure is taken beside its baseline in one run, in CPU time."""
