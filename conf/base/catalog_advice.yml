unscaled_problems:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/02_intermediate/unscaled_problems.parquet
  metadata: {kedro-viz: {layer: problems}}

unscaled_runs:
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/03_primary/unscaled_runs
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: measurements}}

ngopt_runs:
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/03_primary/ngopt_runs
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: measurements}}

advice_cases:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: training data}}

advisors:
  type: bbselect.datasets.advisors.AdvisorsDataset
  filepath: ${_data}/06_models/advice
  metadata: {kedro-viz: {layer: selectors}}

advice_tests:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: selectors}}

advice_trials:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/advice_trials.parquet
  metadata: {kedro-viz: {layer: evaluation}}

advice_oddities:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/advice_oddities.parquet
  metadata: {kedro-viz: {layer: evaluation}}
