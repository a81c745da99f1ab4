validation:
  problems: # as in `generation`; this gives 110 per dimension, with or without a published_folder
    dimensions: [2, 5]
    with_few_components: 12
    with_many_components: 2
    bbob_instances: 1
    first_of_folder: 86
    seed: 1
  function_dimensions: [2, 3, 5, 10, 40] # function values are compared in these dimensions
  feature_problems: 10 # pflacco computes the features of this many problems per dimension
  points_factor: 500
  algorithms:
    - ConfiguredPSO
    - DiagonalCMA
    - DifferentialEvolution
    - GOMEA
    - MultiBFGS
    - RCobyla
    - modcma
    - modde-lshade
    - modde
  solvers: {} # settings or grids of built-in optimizers, as in `performance`
  library_runs: 1
  compiled_runs: 64
  budget_factor: 2000
  cobyla_python: null # a Python with bbselect and SciPy 1.15; `make validate` builds one
  detuned: # wrong settings for a library, to show that the comparison can fail
    modde: {lambda_per_dimension: 15}
  seed: 0
