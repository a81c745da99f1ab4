# Does a selector carry over to a suite that it has never seen? This needs the extra `cec`.
generation:
  dimensions: [2, 10]
  suites:
    - ma-bbob
    - {name: families, instances: 1-30}
    - {name: bbob, instances: 1-3}
    - cec2017
    - cec2022
  with_few_components: 60
  with_many_components: 6
  bbob_instances: 2

instance_selection:
  methods: [random]
  sizes: [120]
  repetitions: [3]

transfer:
  train_on: [ma-bbob, families]
  selectors: [classifier, regression]
  methods: [random, greedy, clusters, performance, weights, hybrid, matched, bbob]
