_data: ${runtime_params:data_dir,${globals:data_dir}}

_table: &table
  type: bbselect.datasets.tables.TableDataset

_shards: &shards
  type: bbselect.datasets.shards.ShardDataset
  workers: ${runtime_params:workers,${globals:workers}}
  scheduler: ${runtime_params:scheduler,${globals:scheduler}}

problem_folder:
  type: bbselect.datasets.given.ProblemFolderDataset
  path: ${runtime_params:problem_folder,${globals:problem_folder}}
  metadata: {kedro-viz: {layer: given}}

problems:
  <<: *table
  filepath: ${_data}/02_intermediate/problems.parquet
  metadata: {kedro-viz: {layer: problems}}

runs:
  <<: *shards
  filepath: ${_data}/03_primary/runs
  metadata: {kedro-viz: {layer: measurements}}

performance:
  <<: *table
  filepath: ${_data}/03_primary/performance.parquet
  metadata: {kedro-viz: {layer: measurements}}

portfolios:
  <<: *table
  filepath: ${_data}/03_primary/portfolios.parquet
  metadata: {kedro-viz: {layer: measurements}}

runtime_ecdf:
  <<: *table
  filepath: ${_data}/03_primary/runtime_ecdf.parquet
  metadata: {kedro-viz: {layer: measurements}}

runtime_ert:
  <<: *table
  filepath: ${_data}/03_primary/runtime_ert.parquet
  metadata: {kedro-viz: {layer: measurements}}

feature_shards:
  <<: *shards
  filepath: ${_data}/04_feature/feature_shards
  metadata: {kedro-viz: {layer: measurements}}

features:
  <<: *table
  filepath: ${_data}/04_feature/features.parquet
  metadata: {kedro-viz: {layer: measurements}}

feature_audit:
  <<: *table
  filepath: ${_data}/05_model_input/feature_audit.parquet
  metadata: {kedro-viz: {layer: training data}}

selected_features:
  <<: *table
  filepath: ${_data}/05_model_input/selected_features.parquet
  metadata: {kedro-viz: {layer: training data}}

portfolio_aocc:
  <<: *table
  filepath: ${_data}/05_model_input/portfolio_aocc.parquet
  metadata: {kedro-viz: {layer: training data}}

instance_sets:
  <<: *table
  filepath: ${_data}/05_model_input/instance_sets.parquet
  metadata: {kedro-viz: {layer: training data}}

solver_problems: # part of the graph only if a solver has `only_on`
  type: MemoryDataset
  metadata: {kedro-viz: {layer: training data}}

set_diversity:
  <<: *table
  filepath: ${_data}/05_model_input/set_diversity.parquet
  metadata: {kedro-viz: {layer: training data}}

selectors:
  type: bbselect.datasets.selectors.SelectorsDataset
  filepath: ${_data}/06_models/selectors.parquet
  metadata: {kedro-viz: {layer: selectors}}

gap_closed:
  <<: *table
  filepath: ${_data}/07_model_output/gap_closed.parquet
  metadata: {kedro-viz: {layer: evaluation}}

package_versions:
  type: bbselect.datasets.package_versions.PackageVersionsDataset
  packages: [bbselect, kedro, numba, llvmlite, numpy, scipy, pandas, scikit-learn, matplotlib, xgboost,
    xgboost-cpu, ioh, nevergrad, modcma, modde, gomea, pflacco, coco-experiment, cocopp,
    cma, pymoo, asf]
  metadata: {kedro-viz: {layer: given}}
