selector_study:
  score_on: test # or validation, to try out ideas without looking at the test problems
  sizes: [24, 120, 600, 3600] # of the training sets; a size larger than the pool is skipped
  repetitions: [5, 10, 3, 1] # the number of training sets of each size
  peer_sizes: null # the sizes at which the selectors of the package asf run too, such as [120, 600]
  peer_repetitions: 2 # the number of training sets of each size for those selectors
  seed: 0
