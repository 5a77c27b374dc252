"""Regression sweeps: many cases, from files or derived from a tiling, run on a pool and kept in a results file."""
