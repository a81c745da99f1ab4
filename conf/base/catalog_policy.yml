policy_training:
  type: bbselect.datasets.policies.TrainingDataset
  filepath: ${_data}/06_models/policy_training
  workers: ${_workers}
  metadata: {kedro-viz: {layer: selectors}}

trained_policy:
  type: bbselect.datasets.policies.PolicyDataset
  filepath: ${_data}/06_models/policy.npz
  metadata: {kedro-viz: {layer: selectors}}

policy_rewards:
  type: bbselect.datasets.tables.TableDataset
  filepath: ${_data}/07_model_output/policy_rewards.parquet
  metadata: {kedro-viz: {layer: evaluation}}
