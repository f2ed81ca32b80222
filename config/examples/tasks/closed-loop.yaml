# yaml-language-server: $schema=../../study.schema.json
# The reservoir continues the Lorenz system by itself, with its output as its next input.
seeds: 2
parameters: {beta: 1e-4, detector: photodiode, node_spacing: 125e-12, delay_ratio: 1.41, eta: 0.1}
tasks:
  lorenz: {kind: lorenz}
sweeps:
  how_long: {task: lorenz, measure: valid_time, axes: {gamma: [0.2, 0.4, 0.8]}}
  against_truth: {task: lorenz, measure: forecast, axes: {gamma: [0.2, 0.8]}}
