# yaml-language-server: $schema=../study.schema.json
# What the laser computes, how repeatably, and what its noise costs.
seeds: 2
parameters: {nodes: 32, detector: photodiode, seeding: every-photon}
tasks:
  random: {kind: memory, max_lag: 20, max_degree: 3, terms_per_degree: 100, train: 2000, test: 1000}
  chaos: {kind: mackey-glass, train: 1000, test: 400}
sweeps:
  capacity: {task: random, measure: capacity, axes: {p_dc: [1, 1.5, 2.5]}}
  consistency: {task: random, measure: consistency, axes: {p_dc: [1, 1.5, 2.5, 4]}}
  noise_free: {task: chaos, axes: {p_dc: [1, 1.5, 2.5, 4], engine: [fast, rate-equations]}}
figures:
  summary:
    panels:
      - {sweep: capacity, quantity: capacity_by_degree}
      - {sweep: noise_free, curves: true}
