modeling:
  # `classifier` is the paper's. Others are regression, pairwise, and scikit-learn names such as SVR.
  selector: classifier
  settings: {} # the arguments of the scikit-learn estimator, such as {C: 0.1}
  # ela, black_box, black_box_small or both. Null means ela for `classifier`, and else black_box.
  features: null
  portfolio: null # the optimizers to select from; null means all that ran, except modcma
  # When optimizers tie on a problem, its label is the one with the better mean on the training
  # set, or with `first` the first by name.
  ties: better_mean
  # Where the single best solver is determined: all_problems, training_set or test_set. Null means
  # all_problems for `classifier`, and else training_set.
  sbs: null
  seed: 0
