# Six classic algorithms on COCO's own bbob suite, for --pipelines benchmarking.
benchmarking:
  suite: bbob
  algorithms: [IPOP-CMA-ES, BIPOP-CMA-ES, Nelder-Mead, BFGS, GA, OneFifth-ES]
  instances: [1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]
  dimensions: [2, 5]
  runs: 1
  outlier_levels: [0]
  coco_results: true
