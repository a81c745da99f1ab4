"""BBOB instances and kernels, their MA-BBOB mixtures, and outliers."""
