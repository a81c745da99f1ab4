instance_selection:
  methods: [random, greedy, bbob]
  sizes: [24, 120, 600]
  repetitions: [10, 10, 2] # mutually disjoint sets of each size
  greedy_rule: nearest # farthest from the nearest chosen problem; or sum, over all chosen
  seed: 0
