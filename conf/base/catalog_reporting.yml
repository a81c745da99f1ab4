crowded_sets:
  type: MemoryDataset
  metadata: {kedro-viz: {layer: evaluation}}

best_portfolios:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/08_reporting/best_portfolios.parquet
  metadata: {kedro-viz: {layer: evaluation}}

portfolio_members:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/08_reporting/portfolio_members.parquet
  metadata: {kedro-viz: {layer: evaluation}}

module_effects:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/08_reporting/module_effects.parquet
  metadata: {kedro-viz: {layer: evaluation}}

shortlist:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: evaluation}}

standings:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: evaluation}}

selector_trials:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: evaluation}}

diversity_table:
  type: bbselect.datasets.tables.CsvTableDataset
  filepath: ${_data}/08_reporting/table1_set_diversity.csv
  metadata: {kedro-viz: {layer: evaluation}}

replication:
  type: bbselect.datasets.tables.CsvTableDataset
  filepath: ${_data}/08_reporting/replication.csv
  metadata: {kedro-viz: {layer: evaluation}}

"{topic}_section":
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: findings}}

figures:
  type: bbselect.datasets.figures.FiguresDataset
  filepath: ${_data}/08_reporting/figures
  names: ["fig[1-8]_*", "runtime_e*", "solver_*", "importances_*", "portfolio_sizes*", "modules_*",
    "transfer_*", "wins", "wins_*d", "footprints", "footprints_*d"]
  metadata: {kedro-viz: {layer: report}}

report:
  type: bbselect.datasets.pages.PageDataset
  filepath: ${_data}/08_reporting/report.html
  metadata: {kedro-viz: {layer: report}}
