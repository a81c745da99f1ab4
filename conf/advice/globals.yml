data_dir: data/advice
