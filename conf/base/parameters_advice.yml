advice:
  unscaled_instances: 12 # of each BBOB function with its own values, to train on beside `problems`
  most_problems: 3600 # to train on in a dimension; memory grows with the square
  ngopt_problems: 0 # a dimension, that selector_study runs nevergrad's NGOpt on; it is slow
  seed: 0
