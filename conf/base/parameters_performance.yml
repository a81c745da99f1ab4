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
  solvers: {} # your own, which run too, such as {mine: {function: "my_solver:solve"}}
  run_timeout: 600 # seconds for one run of an own solver; null is no limit
  engine: compiled # or libraries
  engines: {} # exceptions by algorithm, such as {GOMEA: libraries}
  runs: 5
  bbob_runs: 5
  budget_factor: 2000 # evaluations per dimension
  outlier_level: 0.0 # the share of points whose value the optimizer sees disturbed
  good_outlier_share: 0.0 # the share of those that look better than they are
  seed: 0
