# yaml-language-server: $schema=study.schema.json
notes: >
  The best that two lasers can do with 64 nodes and a photodiode, within bounds that a real device
  allows: the paper's laser, and an edge emitter with coherent feedback and injection. Each score is
  on eight inputs that its search never saw.

  The search “no_laser” keeps the clipped pump and the loop, and takes the laser away. The sweep
  “exact” follows the paper's winner photon by photon, and “resonances” shows why the delay must not
  be a simple multiple of the input period.
parameters: {nodes: 64, detector: photodiode, wavelength: 1550 nm}

tasks:
  narma10: {kind: narma, order: 10, train: 3000}
  far_ahead: {kind: mackey-glass, step: 3, horizon: 28, train: 3000} # 84 time units ahead
  channel: {kind: channel, snr: 24, train: 3000, test: 5000}
  memory: {kind: memory, train: 3000}

searches:
  narma10:
    <<: &paper
      population: 32 # one core each, since several searches run side by side
      parameters: {node_spacing: 250 ps} # a generator of 4 GS/s
      over: &loop
        eta: {low: 0, high: 0.6} # the loop loses 2.2 dB or more, and that light feeds the photodiode
        p_dc: {low: 0, high: 2.5} # up to the paper's bias
        gamma: {low: 0, high: 0.81} # up to the paper's swing, ±2 P_th for these inputs
        delay_ratio: &delay {low: 1, high: 2.5, step: 0.015625} # whole slots: 3 to 8 m of fibre
        mask: &mask {low: -1, high: 1}
    task: narma10
    runs: 10000
  far_ahead: {<<: *paper, task: far_ahead, runs: 1280}
  channel: {<<: *paper, task: channel, runs: 1280}
  memory: {<<: *paper, task: memory, runs: 1280}

  coherent_narma10:
    <<: &coherent
      population: 32
      parameters:
        model: coherent
        beta: 1.7136e-5 # the textbook edge emitter, with a threshold of 16 mA
        carrier_decay: 4.902e8
        cavity_decay: 5.189e11
        transparency: 1.4e8
        alpha: 3
        injection_rate: 1e11 # about one over the round trip within the chip
        drive: intensity # a modulator in the injected beam
        amplitude: 2
        node_spacing: 25 ps # a generator of 40 GS/s
      over:
        p_dc: {low: 1, high: 1.2} # it lases on its own
        feedback_rate: {low: 0, high: 6e10} # up to 36% of the light, if coupled as the injection is
        feedback_phase: {low: 0, high: 6.283}
        injection_photons: {low: 3e4, high: 2e5, scale: log} # a field like that of 2 to 13 mW
        detuning: {low: -30 GHz, high: 0 GHz} # α puts the locking range on the red side
        gamma: {low: 0, high: 1} # up to full modulation
        delay_ratio: *delay # 0.3 to 0.8 m of fibre
        mask: *mask
    task: narma10
    runs: 10000
  coherent_far_ahead: {<<: *coherent, task: far_ahead, runs: 1280}
  coherent_channel: {<<: *coherent, task: channel, runs: 1280}
  coherent_memory: {<<: *coherent, task: memory, runs: 1280}

  no_laser:
    task: narma10
    population: 32
    parameters: {model: pump, node_spacing: 250 ps}
    over: *loop
    runs: 4000

sweeps:
  exact:
    task: narma10
    winner: narma10
    seeds: 1
    axes: {engine: [fast, exact], input_seed: [1000, 1001]} # the first two of the fresh inputs
  resonances:
    task: memory
    seeds: 1
    parameters: {node_spacing: 250 ps, p_dc: 1.5, gamma: 0.5}
    axes:
      delay_ratio: {start: 0.5, stop: 2.5, step: 0.015625}
      eta: [0.3, 0.45, 0.6]

figures:
  memory_against_delay:
    title: Memory collapses wherever the delay and the input period have a large common divisor.
    width: 180
    height: 90
    panels: [{sweep: resonances, curves: true}]
