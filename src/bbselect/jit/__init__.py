"""The tools of the compiled engine, and the only calls into Numba's internals."""
