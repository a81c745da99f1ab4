_model_input: ${runtime_params:data_dir,${globals:data_dir}}/05_model_input

selector_feature_shards: # the black-box features, if `modeling.features` or `selector_study` needs them
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_model_input}/selector_feature_shards
  workers: ${runtime_params:workers,${globals:workers}}
  scheduler: ${runtime_params:scheduler,${globals:scheduler}}
  metadata: {kedro-viz: {layer: training data, preview: false}}

worker_count:
  type: bbselect.datasets.worker_count.WorkerCountDataset
  workers: ${runtime_params:workers,${globals:workers}}
  metadata: {kedro-viz: {layer: training data}}

selector_features:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: training data}}
