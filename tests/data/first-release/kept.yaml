seeds: 2
parameters: {nodes: 6, delay: 5e-10}
tasks:
  chaos: {<<: &short {warmup: 20, train: 150, test: 60}, kind: mackey-glass}
  recall: {<<: *short, kind: memory, max_lag: 5, terms_per_degree: 10}
  bits: {<<: *short, kind: parity, order: 2}
  steady: {<<: *short, kind: constant}
sweeps:
  nmse: {task: chaos, axes: {eta: [0, 0.2], efficiency: [0.5, 1]}}
  output: {task: chaos, measure: output}
  signal_memory: {task: chaos, measure: memory_capacity}
  own_mask: {task: chaos, parameters: {mask: [1, -1, 0.5, 0, 1, -0.5], detector: integrate}}
  noise_free: {task: chaos, parameters: {engine: rate-equations}}
  memory: {task: recall}
  consistency: {task: recall, measure: consistency}
  capacity: {task: recall, measure: capacity, parameters: {engine: rate-equations, nodes: 3}, axes: {input_seed: [0, 1, 2]}}
  errors: {task: bits, parameters: {mask: binary, mask_seed: 3}}
  g2: {task: steady, measure: g2, axes: {noise: [0, 30]}}
  bandwidth: {task: chaos, readout: {bandwidth: 1e9}}
