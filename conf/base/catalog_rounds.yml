# These are part of the graph only if `instance_selection.rounds` is set.
test_problems:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/02_intermediate/test_problems.parquet
  metadata: {kedro-viz: {layer: problems}}

round_runs:
  type: bbselect.datasets.rounds.RoundsDataset
  filepath: ${_data}/03_primary/round_runs
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: training data}}

round_performance:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/03_primary/round_performance.parquet
  metadata: {kedro-viz: {layer: training data}}

completed_aocc:
  type: MemoryDataset
  metadata: {kedro-viz: {layer: training data}}
