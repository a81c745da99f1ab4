data_dir: data/modules
