generation:
  dimensions: [2, 5] # 2 to 40
  with_few_components: 200 # problems each with 2, 3, 4 and 5 active components
  with_many_components: 20 # problems each with 6 to 24
  bbob_instances: 5 # of each of the 24 rescaled BBOB functions
  first_of_folder: null # with a problem_folder: use only this many of its rows
  seed: 0
