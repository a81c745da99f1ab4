"""Read the runs that COCO and IOHexperimenter have logged."""
