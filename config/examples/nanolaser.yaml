# yaml-language-server: $schema=../study.schema.json
# A photonic-crystal nanolaser, in the terms of a data sheet. These are not one measured device.
# They are round values of the usual order for a wavelength-sized cavity with quantum wells, chosen
# for this example; `laser-rc plan` shows the threshold that they give. Replace them with yours.
seeds: 2
parameters:
  wavelength: 1550 nm
  q_factor: 12000 # a photon lifetime of 10 ps
  beta: 0.03
  carrier_decay: 1 / ns # radiative
  nonradiative_decay: 2 / ns # mostly at the etched surfaces
  transparency: 5000 # 0.005 µm³ of wells at 1e18 / cm³
  seeding: every-photon
  detector: photodiode
  nodes: 32
  node_spacing: 100 ps
  delay_ratio: 1.41

tasks:
  steady: {kind: constant, train: 500, test: 100}
  recall: {kind: memory, max_lag: 40, train: 1500, test: 500}

sweeps:
  light_against_current: # its map also holds `output_power`, in watts
    task: steady
    parameters: {eta: 0}
    axes:
      p_dc: {start: 1 uA, stop: 12 uA, step: 1 uA}
  memory: # and this one `pump_energy`, in joules per sample
    task: recall
    parameters: {amplitude: 20 uA}
    axes:
      eta: [0.2, 0.5, 0.8]
      p_dc: [4 uA, 6 uA, 10 uA]
