transfer:
  # Those of generation.suites that train a selector: each alone, and all together. Null switches
  # the transfer study off.
  train_on: null
  test_on: null # the other suites to test on; null is all
  selectors: null # such as [classifier, regression]; null is the one of `modeling`
  methods: null # ways to choose a smaller training set, such as [random, greedy]
  size: 120 # of those sets
  repetitions: 3 # the number of sets that each method draws
  seed: 0
