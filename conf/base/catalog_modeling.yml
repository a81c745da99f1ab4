selector_feature_shards: # the black-box features, if `modeling.features` or `selector_study` needs them
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/05_model_input/selector_feature_shards
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: training data}}

transfer_aocc: # this and the next two are part of the graph only with `transfer.train_on`
  type: MemoryDataset
  metadata: {kedro-viz: {layer: training data}}

transfer_choices:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/transfer_choices.parquet
  metadata: {kedro-viz: {layer: selectors}}

transfer_scores:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/transfer_scores.parquet
  metadata: {kedro-viz: {layer: evaluation}}

worker_count:
  type: bbselect.datasets.worker_count.WorkerCountDataset
  workers: ${_workers}
  metadata: {kedro-viz: {layer: training data}}

reserved_problems:
  type: MemoryDataset
  metadata: {kedro-viz: {layer: training data}}

selector_features:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: training data}}

own_feature_shards: # if `modeling.features` names a function of the user's
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/05_model_input/own_feature_shards
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: training data}}

feature_importances: # this and the next, if `modeling.explain` is set
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/feature_importances.parquet
  metadata: {kedro-viz: {layer: evaluation}}

explanations:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/explanations.parquet
  metadata: {kedro-viz: {layer: evaluation}}
