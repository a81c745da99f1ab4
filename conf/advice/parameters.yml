# The shipped selectors of the dimensions that the paper leaves out: see `make selectors`.
generation:
  dimensions: [3, 10]

performance:
  runs: 8
  bbob_runs: 8

advice:
  unscaled_instances: 8
