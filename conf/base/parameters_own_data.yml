# How to read features_file and performance_file. See docs/own-data.md.
own_data:
  measure: performance # what the report calls it; for an ASlib scenario, which one to use
  better: null # higher or lower; must be set, except for an ASlib scenario
  logarithm: false # compare log10 of the values
  features:
    id: problem # a column, a template such as "f{function}-{instance}", or a list of these
    dimension: null # a column; each dimension gets selectors of its own
    run: null # a column that numbers repeated measurements, which are averaged
    columns: "*" # the features, by name or pattern
    ignore: [] # except these
    name: null # a long table's column of feature names
    value: null # and that of their values
  performance: # likewise, with algorithms for features
    id: null # null is as in features
    dimension: null # null is as in features
    run: null
    columns: "*"
    ignore: []
    name: null
    value: null
  kind: null # a column that groups the problems in the figures
  bbob_function: null # a column with the function, 1 to 24, of the problems of kind BBOB
  drop_unmatched: false # true: go on without the ids that only one table has
  allow_negative: false # true: a value such as -1 among positive results is real, and marks no failure
