advice:
  # Besides `problems`, train on this many instances of each BBOB function with its own values.
  unscaled_instances: 12
  most_problems: 3600 # train on at most this many per dimension; memory grows with the square
  # selector_study runs NGOpt on this many problems per dimension. It is slow, and needs nevergrad.
  ngopt_problems: 0
  seed: 0
