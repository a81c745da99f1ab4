data_dir: data/policy
