data_dir: data/coco
