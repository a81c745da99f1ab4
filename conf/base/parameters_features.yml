features:
  engine: compiled # or libraries
  points_factor: 500 # Sobol points per dimension
  repeats: 5 # designs to average over
  y_scaling: min_max # per sample; or flipped (min-max, upside down), or none
  ic_start: 0 # the point at which the tour of the ic features starts
  seed: 0 # of the first design
