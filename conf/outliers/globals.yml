data_dir: data/outliers
