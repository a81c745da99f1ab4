# The datasets of the study. Those of the other pipelines are in catalog_<pipeline>.yml.
# docs/data.md describes the stored files, and how to give an entry another type.

# All catalog files of this folder share these. Each comes from --params, or else from globals.yml.
_data: ${runtime_params:data_dir,${globals:data_dir}}
_workers: ${runtime_params:workers,${globals:workers}}
_scheduler: ${runtime_params:scheduler,${globals:scheduler}}

problem_folder:
  type: bbselect.datasets.given.ProblemFolderDataset
  path: ${runtime_params:problem_folder,${globals:problem_folder}}
  metadata: {kedro-viz: {layer: given}}

suite_problems: # this and the next are part of the graph only with `generation.suites`
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/02_intermediate/suite_problems
  workers: 1
  metadata: {kedro-viz: {layer: problems}}

least_value_searches:
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/02_intermediate/least_value_searches
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: problems}}

problems:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/02_intermediate/problems.parquet
  metadata: {kedro-viz: {layer: problems}}

runs:
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/03_primary/runs
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: measurements}}

performance:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/03_primary/performance.parquet
  metadata: {kedro-viz: {layer: measurements}}

portfolios:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/03_primary/portfolios.parquet
  metadata: {kedro-viz: {layer: measurements}}

"runtime_{curve}": # runtime_ecdf and runtime_ert
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/03_primary/runtime_{curve}.parquet
  metadata: {kedro-viz: {layer: measurements}}

feature_shards:
  type: bbselect.datasets.shards.ShardDataset
  filepath: ${_data}/04_feature/feature_shards
  workers: ${_workers}
  scheduler: ${_scheduler}
  metadata: {kedro-viz: {layer: measurements}}

features:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/04_feature/features.parquet
  metadata: {kedro-viz: {layer: measurements}}

feature_audit:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/05_model_input/feature_audit.parquet
  metadata: {kedro-viz: {layer: training data}}

selected_features:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/05_model_input/selected_features.parquet
  metadata: {kedro-viz: {layer: training data}}

portfolio_aocc:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/05_model_input/portfolio_aocc.parquet
  metadata: {kedro-viz: {layer: training data}}

instance_sets:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/05_model_input/instance_sets.parquet
  metadata: {kedro-viz: {layer: training data}}

solver_problems: # part of the graph only if a solver has `only_on`
  type: MemoryDataset
  metadata: {kedro-viz: {layer: training data}}

set_diversity:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/05_model_input/set_diversity.parquet
  metadata: {kedro-viz: {layer: training data}}

selectors:
  type: bbselect.datasets.selectors.SelectorsDataset
  filepath: ${_data}/06_models/selectors.parquet
  metadata: {kedro-viz: {layer: selectors}}

gap_closed:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/gap_closed.parquet
  metadata: {kedro-viz: {layer: evaluation}}

package_versions:
  type: bbselect.datasets.package_versions.PackageVersionsDataset
  packages: [bbselect, kedro, numba, llvmlite, numpy, scipy, pandas, scikit-learn, matplotlib, xgboost,
    xgboost-cpu, ioh, nevergrad, modcma, modde, gomea, pflacco, coco-experiment, cocopp,
    cma, pymoo, asf, minionpy]
  metadata: {kedro-viz: {layer: given}}
