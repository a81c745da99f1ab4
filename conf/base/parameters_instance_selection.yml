instance_selection:
  methods: [random, greedy, bbob] # also clusters, performance, weights, hybrid, matched
  sizes: [24, 120]
  repetitions: [10, 10] # mutually disjoint sets of each size
  greedy_rule: nearest # farthest from the nearest chosen problem; or sum, over all chosen
  match: null # for `matched`: the problems to resemble, by name or pattern, such as ["f*-i1"]
  seed: 0
