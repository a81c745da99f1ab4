"""The problems to minimise: BBOB, MA-BBOB, users' functions, and those of ioh and cocoex."""
