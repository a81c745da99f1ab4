selector_splits:
  type: MemoryDataset
  copy_mode: assign
  metadata: {kedro-viz: {layer: training data}}

selector_choices:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/selector_choices.parquet
  metadata: {kedro-viz: {layer: selectors}}

selector_scores:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/selector_scores.parquet
  metadata: {kedro-viz: {layer: evaluation}}

selector_baselines:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/selector_baselines.parquet
  metadata: {kedro-viz: {layer: evaluation}}

selector_study_figures:
  type: bbselect.datasets.figures.FiguresDataset
  filepath: ${_data}/08_reporting/selector_study_figures
  metadata: {kedro-viz: {layer: report}}

selector_study_report:
  type: bbselect.datasets.pages.PageDataset
  filepath: ${_data}/08_reporting/selector_study.html
  metadata: {kedro-viz: {layer: report}}
