# Two models that are not built in. Each function's arguments are parameters, and can be axes.
seeds: 2
parameters: {nodes: 16, node_spacing: 62.5 ps, delay_ratio: 1.4, detector: photodiode}

tasks:
  dark: {kind: constant, train: 1000, test: 500}
  recall: {kind: memory, max_lag: 20, train: 1000, test: 500}

sweeps:
  quantum_dot:
    task: dark
    measure: g2
    parameters: {model: {python: "quantum_dot.py:quantum_dot"}, detector: instant}
    axes:
      pump: {start: 0.01 / ps, stop: 0.6 / ps, num: 6, scale: log}
      emitters: [1, 5]
  two_lasers:
    task: recall
    parameters: {model: {python: "two_lasers.py:two_lasers"}, beta: 1e-4, amplitude: 4}
    axes:
      coupling: [3 / ns, 10 / ns, 30 / ns]
      alpha: [0, 1, 3]
