"""Variants of differential evolution."""
