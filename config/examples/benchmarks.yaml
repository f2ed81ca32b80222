# yaml-language-server: $schema=../study.schema.json
# The field's standard tasks.
seeds: 2
parameters: {nodes: 32, detector: photodiode}
tasks:
  narma10: {<<: &short {train: 1500, test: 600}, kind: narma, order: 10}
  shapes: {<<: *short, kind: sine-square}
  channel: {<<: *short, kind: channel}
  parity: {<<: *short, kind: parity, order: 2}
  chaos: {<<: *short, kind: mackey-glass, step: 1}
sweeps:
  narma10: {task: narma10, axes: {eta: [0, 0.1, 0.2, 0.3]}}
  shapes: {task: shapes, axes: {p_dc: [1, 1.5, 2.5]}}
  channel: {task: channel, axes: {snr: [12, 16, 20, 24, 28, 32], target_lag: [0, 2]}}
  parity: {task: parity, axes: {target_lag: [0, 1, 2, 3]}}
  far_ahead: {task: chaos, axes: {horizon: [1, 3, 10, 30, 84]}}
