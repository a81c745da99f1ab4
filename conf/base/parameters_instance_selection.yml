instance_selection:
  methods: [random, greedy, bbob] # also clusters, performance, weights, hybrid, matched
  sizes: [24, 120]
  # The number of sets of each size, which share no problem. A set of 120 is a tenth of the
  # problems. So are the paper's sets of 1,200, of which it draws three.
  repetitions: [10, 3]
  greedy_rule: nearest # maximise the distance to the nearest chosen problem; or sum, to all of them
  match: null # the problems that the method `matched` should resemble, such as ["f*-i1"]
  # Choose the runs in rounds, in place of the sets above and of running everything. For example,
  # {budget: 300, count: 6, test_problems: 200} costs what all optimizers on 500 problems would.
  rounds: null
  seed: 0
