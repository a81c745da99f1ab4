# Where things are, and who computes them. None of these changes how a result is computed.
# On the command line: --params data_dir=/scratch/study,workers=4
data_dir: data
workers: null # local processes; null is one per core
scheduler: null # the address of a Dask scheduler to use instead
problem_folder: null # a folder with weights.csv, iids.csv and opt_locs.csv, instead of random mixtures
features_file: null # for own_data: your table of features, or an ASlib scenario's folder
performance_file: null # and of performance; null if features_file has both
published_folder: null # for validation: a problem folder with the MA-BBOB paper's results in it
shipped_dir: data/shipped # the full-size results that `redraw` starts from
result_folders: null # for benchmarking: a list of COCO's or ioh's folders, packed files, or archive entries such as 2009/GA
result_optima: null # the least value of each of your own functions in those folders, such as {my_function: 0.0}
result_archive: https://numbbo.github.io/data-archive/data-archive # asked only for entries that result_folders names; null forbids it
