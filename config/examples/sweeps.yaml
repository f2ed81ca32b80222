# yaml-language-server: $schema=../study.schema.json
# Kinds of axis, masks and models.
seeds: 2
parameters: {nodes: 32, detector: photodiode}
tasks:
  chaos: {kind: mackey-glass, train: 1000, test: 400}
sweeps:
  log_axis:
    task: chaos
    axes:
      beta: {start: 1e-3, stop: 0.1, num: 5, scale: log}
      horizon: [1, 10, 30] # a task option; it needs no new simulation
  linked_axes: # a longer loop for more nodes
    task: chaos
    axes: {nodes: [8, 16, 32], delay: [1e-9, 2e-9, 4e-9]}
    linked: [[nodes, delay]]
  panels:
    task: chaos
    axes: {eta: [0, 0.1, 0.3], p_dc: [1.5, 2, 2.5], mask: [uniform, binary]}
    confirm: 4
  own_mask:
    task: chaos
    parameters: {nodes: 8, mask: {path: mask.txt}}
    axes: {gamma: [0.2, 0.4, 0.8]}
  masks:
    task: chaos
    parameters: {nodes: 8}
    axes: {mask: [binary, {path: mask.txt}, [1, -1, 1, -1, 1, -1, 1, -1]]}
  off_resonance: # the input period is 32 × 125 ps = 4 ns
    task: chaos
    parameters: {node_spacing: 125e-12}
    axes: {delay_ratio: {start: 0.75, stop: 1.5, step: 0.125}}
  pairs: # scattered points, as linked axes
    task: chaos
    axes: {eta: [0.1, 0.1, 0.3], p_dc: [1.5, 2.5, 2.5]}
    linked: [[eta, p_dc]]
  rivals:
    task: chaos
    axes: {model: [counting, taps, esn], horizon: [10, 30, 84]}
