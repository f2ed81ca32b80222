# yaml-language-server: $schema=study.schema.json
notes: >
  The best operating points of the paper's laser and 4 ns loop, within N ≤ 64, P_DC ≤ 2.5,
  γ ≤ 0.81 and the paper's amplitudes. Each is chosen on validation samples, then scored on 16
  fresh seeds and a fresh input.

  A linear filter solves the paper's two tasks outright. It cannot solve the other three, so only
  those can show what the laser adds.
seeds: 4

tasks:
  mackey_glass: {kind: mackey-glass, step: 0.3, horizon: 1}
  pattern: {kind: pattern}
  narma10: {kind: narma, order: 10}
  far_ahead: {kind: mackey-glass, step: 3, horizon: 28} # 84 time units, the usual long horizon
  parity: {kind: parity, order: 2}

sweeps:
  mackey_glass:
    <<: &search
      confirm: 16
      parameters: {gamma: 0.81, detector: photodiode}
      axes:
        eta: [0, 0.02, 0.05, 0.1, 0.2, 0.3, 0.45, 0.6]
        p_dc: [1, 1.5, 2, 2.5]
        nodes: [16, 32, 64]
        mask: [uniform, binary]
    task: mackey_glass
  pattern:
    <<: *search
    task: pattern
    parameters: {gamma: 0.81, detector: photodiode, amplitude: 1}
  narma10: {<<: *search, task: narma10}
  far_ahead: {<<: *search, task: far_ahead}
  parity: {<<: *search, task: parity}
