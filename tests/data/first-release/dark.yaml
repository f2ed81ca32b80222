seeds: 4
parameters: {p_dc: 0, beta: 1, nodes: 4}
tasks:
  steady: {kind: constant, warmup: 100, train: 1500, test: 500}
sweeps:
  dark: {task: steady}
  rescored: {task: steady, readout: {efficiency: 0.5}}
