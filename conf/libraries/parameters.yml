# A small study on ioh, nevergrad, modcma, modde, gomea and pflacco themselves.
generation:
  dimensions: [2]
  with_few_components: 6
  with_many_components: 0
  bbob_instances: 1

performance:
  engine: libraries
  runs: 1
  bbob_runs: 1
  budget_factor: 100

features:
  engine: libraries
  points_factor: 100
  repeats: 1

instance_selection:
  sizes: [12, 24]
  repetitions: [2, 2]
