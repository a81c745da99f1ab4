data_dir: data/paper
