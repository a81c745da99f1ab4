validation.published:
  type: bbselect.datasets.given.PublishedDataset
  path: ${runtime_params:published_folder,${globals:published_folder}}
  metadata: {kedro-viz: {layer: given}}

validation.problems: &validation_problems
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/validation/problems.parquet
  metadata: {kedro-viz: {layer: problems}}

validation.published_problems:
  <<: *validation_problems
  filepath: ${_data}/07_model_output/validation/published_problems.parquet

"validation.{kind}_runs": &validation_shards
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/07_model_output/validation/{kind}_runs
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: measurements}}

"validation.{kind}_shards":
  <<: *validation_shards
  filepath: ${_data}/07_model_output/validation/{kind}_shards

"validation.{table}":
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/validation/{table}.parquet
  metadata: {kedro-viz: {layer: evaluation}}

validation.sections:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: findings}}

validation.figures:
  type: bbselect.datasets.figures.FiguresDataset
  filepath: ${_data}/08_reporting/validation_figures
  metadata: {kedro-viz: {layer: report}}

validation.report:
  type: bbselect.datasets.pages.PageDataset
  filepath: ${_data}/08_reporting/validation.html
  metadata: {kedro-viz: {layer: report}}
