# The settings that the folder `data` was made with. See make_data.py.
generation: {dimensions: [2], with_few_components: 2, with_many_components: 0, bbob_instances: 0}
performance: {algorithms: [ConfiguredPSO, DifferentialEvolution], runs: 2, budget_factor: 30}
features: {points_factor: 50, repeats: 1}
instance_selection: {methods: [random], sizes: [4], repetitions: [2]}
