"""The compiled optimizers, by family, and the adapters that run their libraries."""
