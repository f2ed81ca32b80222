# yaml-language-server: $schema=../study.schema.json
# The laser at constant pump. A slot is one sample of the light.
seeds: 2
parameters: {delay: 4e-9, node_spacing: 62.5e-12} # both, so that either can change alone
tasks:
  steady: {kind: constant, train: 300, test: 100}
sweeps:
  light:
    task: steady
    measure: photons
    axes: {p_dc: &pump {start: 0.3, stop: 5, num: 16, scale: log}, eta: [0, 0.2, 0.4]}
  coherence:
    task: steady
    measure: g2
    parameters: {eta: 0}
    axes: {p_dc: *pump, beta: [0.001, 0.01, 0.1]}
  revivals: {task: steady, measure: g2_lag, parameters: {p_dc: 1.2}, axes: {eta: [0, 0.1, 0.3]}}
  spectrum: {task: steady, measure: spectrum, parameters: {eta: 0}, axes: {p_dc: [1.5, 2.5, 4]}}
  trace: {task: steady, measure: trace, parameters: {eta: 0}, axes: {p_dc: [1, 2.5]}}
