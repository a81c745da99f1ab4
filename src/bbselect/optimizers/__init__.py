"""The optimizers: one file per compiled algorithm, and adapters for the libraries."""
