# yaml-language-server: $schema=../study.schema.json
# A real detector. A bandwidth acts on the light; the other sweeps score the same two runs.
seeds: 2
parameters: {nodes: 32, detector: photodiode}
tasks:
  chaos: {kind: mackey-glass, train: 1000, test: 400}
sweeps:
  efficiency: {task: chaos, axes: {efficiency: {start: 0.001, stop: 1, num: 7, scale: log}}}
  noise: {task: chaos, axes: {noise: {start: 10, stop: 3000, num: 6, scale: log}}}
  bandwidth: {task: chaos, axes: {bandwidth: {start: 1e7, stop: 1e10, num: 7, scale: log}}}
  adc: {task: chaos, readout: {efficiency: 0.5}, axes: {adc_bits: [1, 2, 3, 4, 6, 8]}}
