modeling:
  portfolio: null # the algorithms to select from; null is all that were run but modcma
  ties: better_mean # the label when algorithms tie: the better on the training set, or first by name
  sbs: all_problems # where the single best solver is best; or training_set, or test_set
  seed: 0
