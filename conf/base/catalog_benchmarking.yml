_benchmark_data: ${runtime_params:data_dir,${globals:data_dir}}

_folder: &folder
  type: bbselect.datasets.folders.FolderDataset
  metadata: {kedro-viz: {layer: report}}

result_folders:
  type: bbselect.datasets.result_folders.ResultFoldersDataset
  folders: ${runtime_params:result_folders,${globals:result_folders}}
  optima: ${runtime_params:result_optima,${globals:result_optima}}
  metadata: {kedro-viz: {layer: given}}

benchmark_shards:
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_benchmark_data}/03_primary/benchmark_shards
  workers: ${runtime_params:workers,${globals:workers}}
  scheduler: ${runtime_params:scheduler,${globals:scheduler}}
  metadata: {kedro-viz: {layer: measurements}}

benchmark_runs:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_benchmark_data}/03_primary/benchmark_runs.parquet
  metadata: {kedro-viz: {layer: measurements}}

benchmark_ert:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_benchmark_data}/07_model_output/benchmark_ert.parquet
  metadata: {kedro-viz: {layer: evaluation}}

benchmark_sections:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: findings}}

benchmark_figures:
  type: bbselect.datasets.figures.FiguresDataset
  filepath: ${_benchmark_data}/08_reporting/benchmarking_figures
  metadata: {kedro-viz: {layer: report}}

benchmark_report:
  type: bbselect.datasets.pages.PageDataset
  filepath: ${_benchmark_data}/08_reporting/benchmarking.html
  metadata: {kedro-viz: {layer: report}}

coco_folders:
  <<: *folder
  filepath: ${_benchmark_data}/08_reporting/coco_results

cocopp_pages:
  <<: *folder
  filepath: ${_benchmark_data}/08_reporting/cocopp

benchmark_export:
  <<: *folder
  filepath: ${_benchmark_data}/08_reporting/benchmarking_export
