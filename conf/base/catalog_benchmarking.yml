result_folders:
  type: bbselect.datasets.result_folders.ResultFoldersDataset
  folders: ${runtime_params:result_folders,${globals:result_folders}}
  optima: ${runtime_params:result_optima,${globals:result_optima}}
  archive: ${runtime_params:result_archive,${globals:result_archive}}
  metadata: {kedro-viz: {layer: given}}

virtual_bests:
  type: bbselect.datasets.virtual_bests.VirtualBestsDataset
  metadata: {kedro-viz: {layer: given}}

benchmark_problems:
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/02_intermediate/benchmark_problems
  workers: 1
  metadata: {kedro-viz: {layer: problems}}

benchmark_searches:
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/02_intermediate/benchmark_searches
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: problems}}

benchmark_listing:
  type: MemoryDataset
  metadata: {kedro-viz: {layer: problems}}

benchmark_shards:
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/03_primary/benchmark_shards
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: measurements}}

benchmark_runs:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/03_primary/benchmark_runs.parquet
  metadata: {kedro-viz: {layer: measurements}}

benchmark_ert:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/benchmark_ert.parquet
  metadata: {kedro-viz: {layer: evaluation}}

benchmark_sections:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: findings}}

benchmark_figures:
  type: bbselect.datasets.figures.FiguresDataset
  filepath: ${_data}/08_reporting/benchmarking_figures
  metadata: {kedro-viz: {layer: report}}

benchmark_report:
  type: bbselect.datasets.pages.PageDataset
  filepath: ${_data}/08_reporting/benchmarking.html
  metadata: {kedro-viz: {layer: report}}

coco_folders:
  type: bbselect.datasets.folders.FolderDataset
  filepath: ${_data}/08_reporting/coco_results
  metadata: {kedro-viz: {layer: report}}

cocopp_pages:
  type: bbselect.datasets.folders.FolderDataset
  filepath: ${_data}/08_reporting/cocopp
  metadata: {kedro-viz: {layer: report}}

benchmark_export:
  type: bbselect.datasets.folders.FolderDataset
  filepath: ${_data}/08_reporting/benchmarking_export
  metadata: {kedro-viz: {layer: report}}
