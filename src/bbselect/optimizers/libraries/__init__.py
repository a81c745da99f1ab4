"""Thin adapters that run the libraries themselves. Each `solve` is a `Solver`."""
