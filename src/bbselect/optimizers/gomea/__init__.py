"""The gene-pool optimal mixing evolutionary algorithm, for real variables."""
