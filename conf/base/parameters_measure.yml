# What counts as good performance. A change needs no new run of an optimizer.
measure:
  name: aocc # or ert, or precision
  budget_factor: null # the evaluations per dimension that count; null is all that were run
  target: null # the precision that `ert` has to reach; null is 1e-8
