# yaml-language-server: $schema=study.schema.json
# Run this with: laser-rc run study.yaml
# Results go to results/NAME, where NAME is this file's stem unless `name:` gives another.

seeds: 4 # replicates of each point, each with its own mask and noise

# Your laser, for every sweep. Units are SI; the pump is in units of the threshold pump.
parameters:
  beta: 0.01 # spontaneous emission factor
  carrier_decay: 2.5e9 # 1/s
  cavity_decay: 1e11 # 1/s
  seeding: every-photon # all spontaneous photons in the mode can be amplified
  nodes: 64
  node_spacing: 125e-12 # s; or give the loop's `delay`
  delay_ratio: 1.41 # the delay over nodes × node_spacing; 1 is a resonance, which loses memory
  p_dc: 1.5 # bias
  eta: 0.4 # the share of the light that is fed back
  gamma: 0.81 # input scaling
  amplitude: 5 # the pump is p_dc + amplitude × gamma × mask × input
  detector: photodiode # counts the photons that left in a slot and were not fed back

# A real detector's faults. Only a new bandwidth needs new runs.
# readout: {efficiency: 0.5, bandwidth: 5e9, noise: 10, adc_bits: 8}

# Kinds: mackey-glass, pattern, memory, narma, sine-square, channel, parity, constant, file.
tasks:
  narma10: {kind: narma, order: 10, warmup: 100, train: 3000, test: 1000}
  recall: {kind: memory, max_lag: 60, train: 3000, test: 1000}
  # lab: {kind: file, path: trace.csv, column: voltage, train: 3000, test: 1000}

# Any parameter, task option or readout option can be an axis. Each sweep gets a map and a plot,
# beside a linear filter and an echo state network with as many nodes.
sweeps:
  prediction:
    task: narma10
    axes:
      eta: {start: 0, stop: 0.6, step: 0.1} # stop is included
      nodes: [16, 32, 64]
    confirm: 4 # score the best cell again on this many fresh seeds
  memory:
    task: recall
    axes:
      beta: {start: 0.003, stop: 0.1, num: 4, scale: log}
