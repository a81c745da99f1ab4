performance:
  algorithms:
    - ConfiguredPSO
    - DiagonalCMA
    - DifferentialEvolution
    - GOMEA
    - MultiBFGS
    - RCobyla
    - modcma
    - modde-lshade
  solvers: {} # your own solvers, such as {mine: {function: "my_solver:solve"}}
  run_timeout: 600 # the seconds that one run of an own solver may take; null means no limit
  engine: compiled # or libraries
  engines: {} # another engine for some optimizers, such as {GOMEA: libraries}
  runs: 5 # on each mixture
  bbob_runs: 5 # on each BBOB instance
  budget_factor: 2000 # evaluations per dimension
  outlier_level: 0.0 # the share of points at which the optimizer sees a wrong value
  good_outlier_share: 0.0 # the share of those points that look better than they are
  seed: 0
