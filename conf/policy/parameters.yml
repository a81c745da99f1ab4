# The policy that `auto` ships with: see `make policy`.
policy:
  rounds: 160
  tasks_per_round: 300
  instance_sets: {method: random, size: 400}

generation:
  dimensions: [2, 3, 5, 10]
  with_few_components: 400
  with_many_components: 8
  bbob_instances: 0 # the training draws BBOB problems itself

# Random and greedy sets ignore the optimizers' results, so these are as cheap as can be.
performance:
  algorithms: [DifferentialEvolution]
  runs: 1
  budget_factor: 1

features:
  points_factor: 50
  repeats: 1

instance_selection:
  methods: [random, greedy]
  sizes: [400]
  repetitions: [2]
