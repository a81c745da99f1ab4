data_dir: data/smoke
