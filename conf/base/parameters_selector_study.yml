selector_study:
  score_on: test # or validation, to try out ideas without spending the test problems
  sizes: [24, 120, 600, 3600] # those that the training pool cannot supply are left out
  repetitions: [5, 10, 3, 1] # training sets of each size
  peer_sizes: null # the sizes at which the selectors of the package asf run too, such as [120, 600]
  peer_repetitions: 2
  seed: 0
