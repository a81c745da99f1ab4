policy:
  rounds: 100
  tasks_per_round: 200 # a task is a problem with a budget, and is run several times
  # How often each source of problems is drawn, relative to the others. 0 leaves a source out,
  # and one name in place of the table, such as `shares: bbob`, leaves all others out.
  shares:
    ma-bbob: 5
    bbob: 4
    blocks: 2.5
    few effective: 0.8
    on bounds: 0.8
    funnels: 1.2
    penalised: 1.5
    fit: 1.5
    pairs: 0.8
    rounded: 0.8
    noisy: 0.8
    failing: 0.8
  # The source ma-bbob draws from these sets of `instance_selection`, with all their repetitions.
  instance_sets: {method: random, size: 120}
  seed: 0
