features:
  engine: compiled # or libraries
  points_factor: 500 # Sobol points per dimension
  repeats: 5 # the features are averaged over this many designs
  y_scaling: min_max # scales each sample to [0, 1]; or flipped (the same, upside down), or none
  ic_start: 0 # the information-content features start their tour at this point
  seed: 0 # seeds the first design
