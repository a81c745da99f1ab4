"""Kedro datasets: shards, and outside file formats."""
