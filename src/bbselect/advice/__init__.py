"""Advice for one function. To answer quickly, it loads no Numba, Kedro or `scipy.stats`."""
