seeds: 2
keep_responses: false
parameters: {nodes: 5}
tasks:
  chaos: {kind: mackey-glass, warmup: 20, train: 150, test: 60}
  steady: {kind: constant, warmup: 100, train: 1500, test: 500}
sweeps:
  nmse: {task: chaos}
  dark: {task: steady, seeds: 4, parameters: {p_dc: 0, beta: 1, nodes: 4, detector: integrate}}
