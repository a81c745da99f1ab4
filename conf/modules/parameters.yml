# 200 settings of the modular CMA-ES and DE on the base study's 2d problems.
generation:
  dimensions: [2]

performance:
  solvers:
    cma:
      modcma: {}
      sample: 100
      grid: &cma_modules
        active: [false, true]
        elitist: [false, true]
        orthogonal: [false, true]
        sequential: [false, true]
        threshold_convergence: [false, true]
        step_size_adaptation: [csa, tpa, msr, xnes, m-xnes, lp-xnes, psr]
        mirrored: [null, mirrored, mirrored pairwise]
        base_sampler: [gaussian, sobol, halton]
        weights_option: [default, equal, 1/2^lambda]
        local_restart: [null, restart, IPOP, BIPOP]
        bound_correction: [saturate, null, unif_resample, COTN, toroidal, mirror]
    de:
      modde: {}
      sample: 100
      grid: &de_modules
        mutation_base: [rand, best, target]
        mutation_reference: [null, pbest, best, rand]
        mutation_n_comps: [1, 2]
        use_archive: [false, true]
        crossover: [bin, exp]
        adaptation_method_F: [null, shade, shade_modified, jDE]
        adaptation_method_CR: [null, shade, jDE]
        lpsr: [false, true]
        bound_correction: [saturate, unif_resample, COTN, toroidal, mirror, hvb]

# For --pipelines validation: samples that hold each value of each module, except STOP.
validation:
  problems: {with_few_components: 4, with_many_components: 0}
  algorithms: [modcma]
  solvers:
    cma: {modcma: {}, sample: 16, grid: *cma_modules}
    de:
      modde: {}
      sample: 20
      grid:
        <<: *de_modules
        base_sampler: [uniform, gaussian, sobol, halton, LHC]
        oppositional_initialization: [false, true]
        mutation_use_weighted_F: [false, true]
        eigenvalue_crossover: [false, true]
        use_jso_caps: [false, true]
        bound_correction:
          [saturate, null, unif_resample, COTN, toroidal, mirror, hvb, expc_target, expc_center, exps]
  budget_factor: 500
