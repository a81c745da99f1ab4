features_file:
  type: bbselect.datasets.given.UserTableDataset
  path: ${runtime_params:features_file,${globals:features_file}}
  metadata: {kedro-viz: {layer: given}}

performance_file:
  type: bbselect.datasets.given.UserTableDataset
  path: ${runtime_params:performance_file,${globals:performance_file}}
  metadata: {kedro-viz: {layer: given}}
