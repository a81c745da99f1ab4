modeling:
  # `classifier` is the paper's. Others are regression, pairwise, an estimator of scikit-learn or
  # XGBoost such as SVR or XGBRegressor, and a class of your own as module:Class.
  selector: classifier
  settings: {} # the arguments of the estimator or class, such as {C: 0.1}
  # ela, black_box, black_box_small or both. Null means ela for `classifier`, and else black_box.
  # Add functions of your own in a list, such as [ela, "my_features:describe"], or name only those.
  features: null
  # The optimizers to select from. Null means all that ran except modcma, or the best portfolio of
  # five if more than 20 ran.
  portfolio: null
  portfolio_size: null # select from the best portfolio of this size instead, from 2 to 10
  # When optimizers tie on a problem, its label is the one with the better mean on the training
  # set, or with `first` the first by name.
  ties: better_mean
  # Where the single best solver is determined: all_problems, training_set or test_set. Only
  # all_problems gives every training set the same baseline.
  sbs: all_problems
  # True adds feature importances to the report, and {problems: [f08-i1]} also the reasons for the
  # choice on these problems.
  explain: null
  seed: 0
