"""Choose in rounds which optimizer to run on which problem, so that few runs train a selector."""
