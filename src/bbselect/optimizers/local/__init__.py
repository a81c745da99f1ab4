"""Local searches with restarts: BFGS and COBYLA."""
