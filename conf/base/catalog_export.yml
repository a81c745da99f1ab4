_export: ${runtime_params:data_dir,${globals:data_dir}}/08_reporting/export

ioh_export:
  type: bbselect.datasets.folders.FolderDataset
  filepath: ${_export}/iohanalyzer
  metadata: {kedro-viz: {layer: report}}

aslib_export:
  type: bbselect.datasets.folders.FolderDataset
  filepath: ${_export}/aslib
  metadata: {kedro-viz: {layer: report}}
