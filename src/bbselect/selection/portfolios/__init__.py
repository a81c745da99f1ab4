"""Find the best small portfolios among many optimizers, and what each member and module adds."""
