# The whole paper: 23,840 problems.
generation:
  with_few_components: 2000
  with_many_components: 200

performance:
  runs: 15
  bbob_runs: 50

instance_selection:
  sizes: [24, 120, 600, 1200, 1800, 3600]
  repetitions: [10, 10, 5, 3, 3, 2]

advice:
  unscaled_instances: 24
