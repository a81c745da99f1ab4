# Every step in seconds. The findings mean nothing at this size.
generation:
  dimensions: [2]
  with_few_components: 15
  with_many_components: 1
  bbob_instances: 2

performance:
  runs: 3
  bbob_runs: 3
  budget_factor: 200

features:
  points_factor: 100
  repeats: 2

instance_selection:
  sizes: [24, 48]
  repetitions: [3, 2]
