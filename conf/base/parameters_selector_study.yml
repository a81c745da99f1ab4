selector_study:
  score_on: test # or validation, to try out ideas without spending the test problems
  sizes: [24, 120, 600, 3600] # those that the training pool cannot supply are left out
  repetitions: [5, 10, 3, 1] # training sets of each size
  peer_sizes: [120, 600] # those at which asf's selectors run too, if it is installed; or null
  peer_repetitions: 2
  seed: 0
