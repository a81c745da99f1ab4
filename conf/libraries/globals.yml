data_dir: data/libraries
