_validation: ${runtime_params:data_dir,${globals:data_dir}}/07_model_output/validation
_validation_report: ${runtime_params:data_dir,${globals:data_dir}}/08_reporting/validation

validation.published:
  type: bbselect.datasets.given.PublishedDataset
  path: ${runtime_params:published_folder,${globals:published_folder}}

"validation.{kind}_runs": &validation_shards
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_validation}/{kind}_runs
  workers: ${runtime_params:workers,${globals:workers}}
  scheduler: ${runtime_params:scheduler,${globals:scheduler}}

"validation.{kind}_shards":
  <<: *validation_shards
  filepath: ${_validation}/{kind}_shards

"validation.{table}":
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_validation}/{table}.parquet

validation.sections:
  type: MemoryDataset
  copy_mode: assign

validation.figures:
  type: bbselect.datasets.figures.FiguresDataset
  filepath: ${_validation_report}_figures

validation.report:
  type: bbselect.datasets.pages.PageDataset
  filepath: ${_validation_report}.html
