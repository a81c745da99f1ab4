data_dir: data/transfer
