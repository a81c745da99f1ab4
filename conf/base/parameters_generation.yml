generation:
  # Where the problems come from, such as [ma-bbob, cec2022, "my_problems:make"]. Null is ma-bbob
  # alone, whose size the counts below set.
  suites: null
  dimensions: [2, 5] # from 2 to 40
  with_few_components: 200 # the number of mixtures of 2 functions, and likewise of 3, 4 and 5
  with_many_components: 20 # the number of mixtures for each count from 6 to 24
  bbob_instances: 5 # the number of instances of each of the 24 rescaled BBOB functions
  first_of_folder: null # use only this many rows of problem_folder; null uses all
  seed: 0
