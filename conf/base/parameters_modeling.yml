modeling:
  selector: classifier # the paper's; or regression, pairwise, or a scikit-learn name such as SVR
  settings: {} # of the scikit-learn estimator, such as {C: 0.1}
  features: null # ela, black_box, black_box_small or both; null is ela for the paper's, else black_box
  portfolio: null # the algorithms to select from; null is all that were run but modcma
  ties: better_mean # the label when algorithms tie: the better on the training set, or first by name
  # Where the single best solver is best: all_problems, training_set or test_set.
  sbs: null # all_problems for the paper's selector, else training_set
  seed: 0
