benchmarking:
  suite: ma-bbob # or another, such as bbob, cec2022 or module:function; or a list of them
  functions: null # the suite's own numbers; null is all
  instances: [1, 2, 3, 4, 5]
  mixtures: {} # ma-bbob only: how many random mixtures by their components, such as {2: 4, 24: 4}
  dimensions: [2, 5, 10]
  algorithms: # `default` is the suite's usual baselines; null shows result_folders alone
    - ConfiguredPSO
    - DiagonalCMA
    - DifferentialEvolution
    - GOMEA
    - MultiBFGS
    - RCobyla
    - modcma
    - modde-lshade
  solvers: {} # your own, as in performance.solvers
  run_timeout: 600 # seconds for one run of an own solver; null is no limit
  engine: compiled # or libraries
  engines: {} # exceptions by algorithm, such as {GOMEA: libraries}
  runs: 3 # on each instance
  budget_factor: 500 # evaluations per dimension
  outlier_levels: [0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4] # the share of points that are outliers
  good_outlier_share: 0.0 # the share of those that look better than they are
  seed: 0
  targets: [1.0e+0, 1.0e-2, 1.0e-5, 1.0e-8] # each gets a table
  scaling_target: 1.0e-2
  comparison: # null leaves a choice to the report
    focus: null # the optimizer to set against each other one
    measure: null # ranks by aocc or by precision
    budget_factor: null # the evaluations per dimension that count for the ranking
  coco_results: false # on bbob, also write COCO's result folders; its other suites always have them
  cocopp: false # on COCO's suites, also make cocopp's own pages
  export: false # also write IOHanalyzer folders and ASlib scenarios
