instance_selection:
  methods: [random, greedy, bbob] # also clusters, performance, weights, hybrid, matched
  sizes: [24, 120]
  # Mutually disjoint sets of each size. A set of 120 is a tenth of the problems, as the paper's
  # sets of 1,200 are, and it draws three of those.
  repetitions: [10, 3]
  greedy_rule: nearest # farthest from the nearest chosen problem; or sum, over all chosen
  match: null # for `matched`: the problems to resemble, by name or pattern, such as ["f*-i1"]
  seed: 0
