ioh_export:
  type: bbselect.datasets.folders.FolderDataset
  filepath: ${_data}/08_reporting/export/iohanalyzer
  metadata: {kedro-viz: {layer: report}}

aslib_export:
  type: bbselect.datasets.folders.FolderDataset
  filepath: ${_data}/08_reporting/export/aslib
  metadata: {kedro-viz: {layer: report}}
