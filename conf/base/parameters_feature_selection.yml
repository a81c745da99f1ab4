feature_selection:
  correlation_threshold: 0.9
  absolute_correlation: true # false: a strong negative correlation drops nothing
  drop_constant: true
