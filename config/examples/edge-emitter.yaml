# yaml-language-server: $schema=../study.schema.json
# An edge emitter with optical feedback, driven through the intensity of injected light.
# The laser is the usual textbook one for the Lang–Kobayashi equations: a gain coefficient of
# 8.4e-13 m³/s, transparency at 1.4e24 / m³, and lifetimes of 2.04 ns and 1.927 ps. A volume of
# 1e-16 m³ turns those into the numbers below. The rest is chosen for this example.
seeds: 2
parameters:
  model: coherent
  wavelength: 1537 nm
  beta: 1.7136e-5 # the gain coefficient × the carrier lifetime / the volume
  carrier_decay: 0.4902 / ns
  cavity_decay: 518.9 / ns
  transparency: 1.4e8
  alpha: 3
  p_dc: 1.05 # or a current; the threshold is 15.8 mA

tasks:
  steady: {kind: constant, train: 1000, test: 100}
  narma10: {kind: narma, train: 1500, test: 500}

sweeps:
  route_to_chaos:
    task: steady
    measure: optical_spectrum
    parameters: {p_dc: 1.11, feedback_phase: 50 deg, delay: 1.5 ns, node_spacing: 400 ps, nodes: 20}
    axes:
      feedback_rate: [0, 0.5 / ns, 1.5 / ns]
  injected:
    task: narma10
    parameters:
      drive: intensity
      amplitude: 1 # the injected intensity is 1 + amplitude × gamma × mask × input
      gain_compression: 2e-7
      injection_rate: 100 / ns
      injection_photons: 1e5
      detector: photodiode
      nodes: 32
      node_spacing: 25 ps
      delay_ratio: 1.41
    axes:
      detuning: {start: -30 GHz, stop: 0 GHz, step: 10 GHz}
      feedback_rate: [10 / ns, 30 / ns, 50 / ns]
