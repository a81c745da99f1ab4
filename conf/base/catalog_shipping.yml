_shipped: ${runtime_params:shipped_dir,${globals:shipped_dir}}

# These have no layer in kedro-viz, since `shipping` ends with them and `redraw` starts from them.
"shipped_{table}":
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_shipped}/{table}.parquet

shipped_method:
  type: bbselect.datasets.tables.RecordDataset
  filepath: ${_shipped}/method.json

added_runs:
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/03_primary/added_runs
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: measurements}}
