"""Running optimizers, and the measures of their progress."""
