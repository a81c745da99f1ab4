_shipped: ${runtime_params:shipped_dir,${globals:shipped_dir}}

"shipped_{table}":
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_shipped}/{table}.parquet

shipped_method:
  type: bbselect.datasets.tables.RecordDataset
  filepath: ${_shipped}/method.json

added_runs:
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${runtime_params:data_dir,${globals:data_dir}}/03_primary/added_runs
  workers: ${runtime_params:workers,${globals:workers}}
  scheduler: ${runtime_params:scheduler,${globals:scheduler}}
