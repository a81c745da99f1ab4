"""Long computations in shards on Dask, safe storage, and the provenance of what is stored."""
