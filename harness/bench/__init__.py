"""Benchmarks. Each figure is taken beside its baseline in one run."""
