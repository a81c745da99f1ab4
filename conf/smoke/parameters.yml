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
  sizes: [12, 24]
  repetitions: [3, 3]

advice:
  unscaled_instances: 1

policy:
  rounds: 5
  tasks_per_round: 4
  instance_sets: {size: 24}

validation:
  problems: {dimensions: [2], with_few_components: 1, with_many_components: 0, first_of_folder: 4}
  function_dimensions: [2]
  feature_problems: 1
  points_factor: 100
  algorithms: [GOMEA, modde]
  budget_factor: 200

benchmarking:
  functions: [1, 8, 10, 15, 21]
  instances: [1, 2, 3]
  dimensions: [2, 3]
  algorithms: [DifferentialEvolution, MultiBFGS, modcma]
  runs: 2
  budget_factor: 200
  outlier_levels: [0, 0.1, 0.4]

selector_study:
  sizes: [12, 24]
  repetitions: [2, 2]
