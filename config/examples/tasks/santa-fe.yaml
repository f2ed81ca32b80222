# yaml-language-server: $schema=../../study.schema.json
# A series from a Python function: one laser predicts another.
parameters: {beta: 1e-4, detector: photodiode, node_spacing: 125e-12, delay_ratio: 1.41, eta: 0.3}
tasks:
  santa_fe: {kind: series, function: "datasets.py:santa_fe", train: 4000, test: 1000, forecast_length: 100}
sweeps:
  next_sample: {task: santa_fe, axes: {gamma: [0.2, 0.4, 0.8, 1.6]}}
  on_its_own: {task: santa_fe, measure: forecast, parameters: {gamma: 1.6}}
