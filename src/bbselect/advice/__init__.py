"""Advice for one function. To answer quickly, it loads no SciPy, Numba or Kedro."""
