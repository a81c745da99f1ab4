feature_selection:
  correlation_threshold: 0.9 # of two features that correlate more strongly, one is dropped
  absolute_correlation: true # if false, a strong negative correlation drops nothing
  drop_constant: true
