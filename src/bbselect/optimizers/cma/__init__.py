"""Variants of the covariance matrix adaptation evolution strategy (CMA-ES)."""
