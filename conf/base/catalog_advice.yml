_advice: ${runtime_params:data_dir,${globals:data_dir}}

_advice_shards: &shards
  type: bbselect.datasets.shards.ShardDataset
  workers: ${runtime_params:workers,${globals:workers}}
  scheduler: ${runtime_params:scheduler,${globals:scheduler}}
  metadata: {kedro-viz: {layer: measurements}}

unscaled_problems:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_advice}/02_intermediate/unscaled_problems.parquet
  metadata: {kedro-viz: {layer: problems}}

unscaled_runs:
  <<: *shards
  filepath: ${_advice}/03_primary/unscaled_runs

ngopt_runs:
  <<: *shards
  filepath: ${_advice}/03_primary/ngopt_runs

advice_cases:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: training data}}

advisors:
  type: bbselect.datasets.advisors.AdvisorsDataset
  filepath: ${_advice}/06_models/advice
  metadata: {kedro-viz: {layer: selectors}}

advice_tests:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: selectors}}

advice_trials:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_advice}/07_model_output/advice_trials.parquet
  metadata: {kedro-viz: {layer: evaluation}}

advice_oddities:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_advice}/07_model_output/advice_oddities.parquet
  metadata: {kedro-viz: {layer: evaluation}}
