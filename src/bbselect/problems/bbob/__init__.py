"""The 24 noiseless BBOB functions on lanes, one file for each of their five groups.

A function is `(x, spare, table, d) -> Lanes`. The block `x` holds the points less the
optimum; it and `spare` may be overwritten. The result leaves out the optimal value and the boundary
penalty. Its table is what the `..._table` function above it returns, laid end to end.
"""
