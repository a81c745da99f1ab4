# The outlier sweep, for --pipelines benchmarking: 201,600 runs on the study's budget.
benchmarking:
  dimensions: [2, 5]
  runs: 15
  budget_factor: 2000
