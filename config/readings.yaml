# yaml-language-server: $schema=study.schema.json
notes: >
  The paper's Fig. 3 (the pattern) and Fig. 6 (Mackey-Glass), each under our reading and under seven
  others that change one thing which the paper leaves open. Five claims of each figure are checked
  under every reading.
seeds: 16
keep_responses: false

tasks:
  pattern: {kind: pattern, period: 48}
  centred_pattern: {kind: pattern, period: 48, centre: true}
  short_pattern: {kind: pattern, period: 12}
  centred: {kind: mackey-glass}
  uncentred: {kind: mackey-glass, centre: false}
  long_step: {kind: mackey-glass, step: 1}

sweeps:
  pattern_ours_gamma: {<<: &pattern_ours {task: pattern, parameters: {amplitude: 1}}, axes: &gamma {gamma: {start: 0.11, stop: 1.51, step: 0.1}}}
  pattern_ours_nodes: {<<: *pattern_ours, axes: &nodes {nodes: [10, 20, 30, 40, 50, 64, 80, 100, 130, 160]}}
  pattern_ours_p_dc: {<<: *pattern_ours, axes: &p_dc {p_dc: [1, 1.3, 1.7, 2, 2.5, 3, 3.5, 4]}}
  pattern_ours_eta: {<<: *pattern_ours, axes: &eta {eta: [0, 0.02, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3]}}

  pattern_centred_gamma: {<<: &pattern_centred {task: centred_pattern, parameters: {amplitude: 1}}, axes: *gamma}
  pattern_centred_nodes: {<<: *pattern_centred, axes: *nodes}
  pattern_centred_p_dc: {<<: *pattern_centred, axes: *p_dc}
  pattern_centred_eta: {<<: *pattern_centred, axes: *eta}

  pattern_deep_gamma: {<<: &pattern_deep {task: pattern, parameters: {amplitude: 5}}, axes: *gamma}
  pattern_deep_nodes: {<<: *pattern_deep, axes: *nodes}
  pattern_deep_p_dc: {<<: *pattern_deep, axes: *p_dc}
  pattern_deep_eta: {<<: *pattern_deep, axes: *eta}

  pattern_integrating_gamma: {<<: &pattern_integrating {task: pattern, parameters: {amplitude: 1, detector: integrate}}, axes: *gamma}
  pattern_integrating_nodes: {<<: *pattern_integrating, axes: *nodes}
  pattern_integrating_p_dc: {<<: *pattern_integrating, axes: *p_dc}
  pattern_integrating_eta: {<<: *pattern_integrating, axes: *eta}

  pattern_every_photon_gamma: {<<: &pattern_every_photon {task: pattern, parameters: {amplitude: 1, seeding: every-photon}}, axes: *gamma}
  pattern_every_photon_nodes: {<<: *pattern_every_photon, axes: *nodes}
  pattern_every_photon_p_dc: {<<: *pattern_every_photon, axes: *p_dc}
  pattern_every_photon_eta: {<<: *pattern_every_photon, axes: *eta}

  pattern_fixed_spacing_gamma: {<<: &pattern_fixed_spacing {task: pattern, parameters: {amplitude: 1, node_spacing: 62.5e-12}}, axes: *gamma}
  pattern_fixed_spacing_nodes: {<<: *pattern_fixed_spacing, axes: *nodes}
  pattern_fixed_spacing_p_dc: {<<: *pattern_fixed_spacing, axes: *p_dc}
  pattern_fixed_spacing_eta: {<<: *pattern_fixed_spacing, axes: *eta}

  pattern_slow_carriers_gamma: {<<: &pattern_slow_carriers {task: pattern, parameters: {amplitude: 1, carrier_decay: 1e9}}, axes: *gamma}
  pattern_slow_carriers_nodes: {<<: *pattern_slow_carriers, axes: *nodes}
  pattern_slow_carriers_p_dc: {<<: *pattern_slow_carriers, axes: *p_dc}
  pattern_slow_carriers_eta: {<<: *pattern_slow_carriers, axes: *eta}

  pattern_short_gamma: {<<: &pattern_short {task: short_pattern, parameters: {amplitude: 1}}, axes: *gamma}
  pattern_short_nodes: {<<: *pattern_short, axes: *nodes}
  pattern_short_p_dc: {<<: *pattern_short, axes: *p_dc}
  pattern_short_eta: {<<: *pattern_short, axes: *eta}

  ours_gamma: {<<: &ours {task: centred}, axes: *gamma}
  ours_nodes: {<<: *ours, axes: *nodes}
  ours_p_dc: {<<: *ours, axes: *p_dc}
  ours_eta: {<<: *ours, axes: *eta}

  uncentred_gamma: {<<: &uncentred {task: uncentred}, axes: *gamma}
  uncentred_nodes: {<<: *uncentred, axes: *nodes}
  uncentred_p_dc: {<<: *uncentred, axes: *p_dc}
  uncentred_eta: {<<: *uncentred, axes: *eta}

  shallow_gamma: {<<: &shallow {task: centred, parameters: {amplitude: 1}}, axes: *gamma}
  shallow_nodes: {<<: *shallow, axes: *nodes}
  shallow_p_dc: {<<: *shallow, axes: *p_dc}
  shallow_eta: {<<: *shallow, axes: *eta}

  integrating_gamma: {<<: &integrating {task: centred, parameters: {detector: integrate}}, axes: *gamma}
  integrating_nodes: {<<: *integrating, axes: *nodes}
  integrating_p_dc: {<<: *integrating, axes: *p_dc}
  integrating_eta: {<<: *integrating, axes: *eta}

  every_photon_gamma: {<<: &every_photon {task: centred, parameters: {seeding: every-photon}}, axes: *gamma}
  every_photon_nodes: {<<: *every_photon, axes: *nodes}
  every_photon_p_dc: {<<: *every_photon, axes: *p_dc}
  every_photon_eta: {<<: *every_photon, axes: *eta}

  fixed_spacing_gamma: {<<: &fixed_spacing {task: centred, parameters: {node_spacing: 62.5e-12}}, axes: *gamma}
  fixed_spacing_nodes: {<<: *fixed_spacing, axes: *nodes}
  fixed_spacing_p_dc: {<<: *fixed_spacing, axes: *p_dc}
  fixed_spacing_eta: {<<: *fixed_spacing, axes: *eta}

  slow_carriers_gamma: {<<: &slow_carriers {task: centred, parameters: {carrier_decay: 1e9}}, axes: *gamma}
  slow_carriers_nodes: {<<: *slow_carriers, axes: *nodes}
  slow_carriers_p_dc: {<<: *slow_carriers, axes: *p_dc}
  slow_carriers_eta: {<<: *slow_carriers, axes: *eta}

  long_step_gamma: {<<: &long_step {task: long_step}, axes: *gamma}
  long_step_nodes: {<<: *long_step, axes: *nodes}
  long_step_p_dc: {<<: *long_step, axes: *p_dc}
  long_step_eta: {<<: *long_step, axes: *eta}

figures:
  pattern_by_gamma:
    title: Pattern NMSE against γ under each reading.
    columns: 4
    panels:
      - {sweep: pattern_ours_gamma, title: our reading}
      - {sweep: pattern_centred_gamma, title: input centred}
      - {sweep: pattern_deep_gamma, title: amplitude 5}
      - {sweep: pattern_integrating_gamma, title: integrating detector}
      - {sweep: pattern_every_photon_gamma, title: every-photon seeding}
      - {sweep: pattern_fixed_spacing_gamma, title: θ fixed at 62.5 ps}
      - {sweep: pattern_slow_carriers_gamma, title: carrier decay 1e9/s}
      - {sweep: pattern_short_gamma, title: period of 12 samples}
  pattern_by_nodes:
    title: Pattern NMSE against N under each reading.
    columns: 4
    panels:
      - {sweep: pattern_ours_nodes, title: our reading}
      - {sweep: pattern_centred_nodes, title: input centred}
      - {sweep: pattern_deep_nodes, title: amplitude 5}
      - {sweep: pattern_integrating_nodes, title: integrating detector}
      - {sweep: pattern_every_photon_nodes, title: every-photon seeding}
      - {sweep: pattern_fixed_spacing_nodes, title: θ fixed at 62.5 ps}
      - {sweep: pattern_slow_carriers_nodes, title: carrier decay 1e9/s}
      - {sweep: pattern_short_nodes, title: period of 12 samples}
  pattern_by_p_dc:
    title: Pattern NMSE against P_DC under each reading.
    columns: 4
    panels:
      - {sweep: pattern_ours_p_dc, title: our reading}
      - {sweep: pattern_centred_p_dc, title: input centred}
      - {sweep: pattern_deep_p_dc, title: amplitude 5}
      - {sweep: pattern_integrating_p_dc, title: integrating detector}
      - {sweep: pattern_every_photon_p_dc, title: every-photon seeding}
      - {sweep: pattern_fixed_spacing_p_dc, title: θ fixed at 62.5 ps}
      - {sweep: pattern_slow_carriers_p_dc, title: carrier decay 1e9/s}
      - {sweep: pattern_short_p_dc, title: period of 12 samples}
  pattern_by_eta:
    title: Pattern NMSE against η under each reading.
    columns: 4
    panels:
      - {sweep: pattern_ours_eta, title: our reading}
      - {sweep: pattern_centred_eta, title: input centred}
      - {sweep: pattern_deep_eta, title: amplitude 5}
      - {sweep: pattern_integrating_eta, title: integrating detector}
      - {sweep: pattern_every_photon_eta, title: every-photon seeding}
      - {sweep: pattern_fixed_spacing_eta, title: θ fixed at 62.5 ps}
      - {sweep: pattern_slow_carriers_eta, title: carrier decay 1e9/s}
      - {sweep: pattern_short_eta, title: period of 12 samples}
  by_gamma:
    title: Mackey-Glass NMSE against γ under each reading.
    columns: 4
    panels:
      - {sweep: ours_gamma, title: our reading}
      - {sweep: uncentred_gamma, title: input not centred}
      - {sweep: shallow_gamma, title: amplitude 1}
      - {sweep: integrating_gamma, title: integrating detector}
      - {sweep: every_photon_gamma, title: every-photon seeding}
      - {sweep: fixed_spacing_gamma, title: θ fixed at 62.5 ps}
      - {sweep: slow_carriers_gamma, title: carrier decay 1e9/s}
      - {sweep: long_step_gamma, title: Mackey-Glass step 1}
  by_nodes:
    title: Mackey-Glass NMSE against N under each reading.
    columns: 4
    panels:
      - {sweep: ours_nodes, title: our reading}
      - {sweep: uncentred_nodes, title: input not centred}
      - {sweep: shallow_nodes, title: amplitude 1}
      - {sweep: integrating_nodes, title: integrating detector}
      - {sweep: every_photon_nodes, title: every-photon seeding}
      - {sweep: fixed_spacing_nodes, title: θ fixed at 62.5 ps}
      - {sweep: slow_carriers_nodes, title: carrier decay 1e9/s}
      - {sweep: long_step_nodes, title: Mackey-Glass step 1}
  by_p_dc:
    title: Mackey-Glass NMSE against P_DC under each reading.
    columns: 4
    panels:
      - {sweep: ours_p_dc, title: our reading}
      - {sweep: uncentred_p_dc, title: input not centred}
      - {sweep: shallow_p_dc, title: amplitude 1}
      - {sweep: integrating_p_dc, title: integrating detector}
      - {sweep: every_photon_p_dc, title: every-photon seeding}
      - {sweep: fixed_spacing_p_dc, title: θ fixed at 62.5 ps}
      - {sweep: slow_carriers_p_dc, title: carrier decay 1e9/s}
      - {sweep: long_step_p_dc, title: Mackey-Glass step 1}
  by_eta:
    title: Mackey-Glass NMSE against η under each reading.
    columns: 4
    panels:
      - {sweep: ours_eta, title: our reading}
      - {sweep: uncentred_eta, title: input not centred}
      - {sweep: shallow_eta, title: amplitude 1}
      - {sweep: integrating_eta, title: integrating detector}
      - {sweep: every_photon_eta, title: every-photon seeding}
      - {sweep: fixed_spacing_eta, title: θ fixed at 62.5 ps}
      - {sweep: slow_carriers_eta, title: carrier decay 1e9/s}
      - {sweep: long_step_eta, title: Mackey-Glass step 1}

claims:
  - <<: &pattern_value {text: NMSE is 0.046 at γ = 0.81, kind: value, paper: 0.046, where: {gamma: 0.81}}
    figure: 3 (our reading)
    sweep: pattern_ours_gamma
  - {<<: *pattern_value, figure: 3 (input centred), sweep: pattern_centred_gamma}
  - {<<: *pattern_value, figure: 3 (amplitude 5), sweep: pattern_deep_gamma}
  - {<<: *pattern_value, figure: 3 (integrating detector), sweep: pattern_integrating_gamma}
  - {<<: *pattern_value, figure: 3 (every-photon seeding), sweep: pattern_every_photon_gamma}
  - {<<: *pattern_value, figure: 3 (θ fixed at 62.5 ps), sweep: pattern_fixed_spacing_gamma}
  - {<<: *pattern_value, figure: 3 (carrier decay 1e9/s), sweep: pattern_slow_carriers_gamma}
  - {<<: *pattern_value, figure: 3 (period of 12 samples), sweep: pattern_short_gamma}

  - <<: &pattern_minimum {text: NMSE is lowest at γ = 0.81, kind: minimum, paper: 0.81, along: gamma}
    figure: 3 (our reading)
    sweep: pattern_ours_gamma
  - {<<: *pattern_minimum, figure: 3 (input centred), sweep: pattern_centred_gamma}
  - {<<: *pattern_minimum, figure: 3 (amplitude 5), sweep: pattern_deep_gamma}
  - {<<: *pattern_minimum, figure: 3 (integrating detector), sweep: pattern_integrating_gamma}
  - {<<: *pattern_minimum, figure: 3 (every-photon seeding), sweep: pattern_every_photon_gamma}
  - {<<: *pattern_minimum, figure: 3 (θ fixed at 62.5 ps), sweep: pattern_fixed_spacing_gamma}
  - {<<: *pattern_minimum, figure: 3 (carrier decay 1e9/s), sweep: pattern_slow_carriers_gamma}
  - {<<: *pattern_minimum, figure: 3 (period of 12 samples), sweep: pattern_short_gamma}

  - <<: &pattern_with_nodes {text: NMSE falls with N, kind: falls, along: nodes}
    figure: 3 (our reading)
    sweep: pattern_ours_nodes
  - {<<: *pattern_with_nodes, figure: 3 (input centred), sweep: pattern_centred_nodes}
  - {<<: *pattern_with_nodes, figure: 3 (amplitude 5), sweep: pattern_deep_nodes}
  - {<<: *pattern_with_nodes, figure: 3 (integrating detector), sweep: pattern_integrating_nodes}
  - {<<: *pattern_with_nodes, figure: 3 (every-photon seeding), sweep: pattern_every_photon_nodes}
  - {<<: *pattern_with_nodes, figure: 3 (θ fixed at 62.5 ps), sweep: pattern_fixed_spacing_nodes}
  - {<<: *pattern_with_nodes, figure: 3 (carrier decay 1e9/s), sweep: pattern_slow_carriers_nodes}
  - {<<: *pattern_with_nodes, figure: 3 (period of 12 samples), sweep: pattern_short_nodes}

  - <<: &pattern_with_bias {text: NMSE falls with P_DC up to 1.7, kind: falls, along: p_dc, where: {p_dc: {max: 1.7}}}
    figure: 3 (our reading)
    sweep: pattern_ours_p_dc
  - {<<: *pattern_with_bias, figure: 3 (input centred), sweep: pattern_centred_p_dc}
  - {<<: *pattern_with_bias, figure: 3 (amplitude 5), sweep: pattern_deep_p_dc}
  - {<<: *pattern_with_bias, figure: 3 (integrating detector), sweep: pattern_integrating_p_dc}
  - {<<: *pattern_with_bias, figure: 3 (every-photon seeding), sweep: pattern_every_photon_p_dc}
  - {<<: *pattern_with_bias, figure: 3 (θ fixed at 62.5 ps), sweep: pattern_fixed_spacing_p_dc}
  - {<<: *pattern_with_bias, figure: 3 (carrier decay 1e9/s), sweep: pattern_slow_carriers_p_dc}
  - {<<: *pattern_with_bias, figure: 3 (period of 12 samples), sweep: pattern_short_p_dc}

  - <<: &pattern_with_feedback {text: NMSE falls with η up to 0.15, kind: falls, along: eta, where: {eta: {max: 0.15}}}
    figure: 3 (our reading)
    sweep: pattern_ours_eta
  - {<<: *pattern_with_feedback, figure: 3 (input centred), sweep: pattern_centred_eta}
  - {<<: *pattern_with_feedback, figure: 3 (amplitude 5), sweep: pattern_deep_eta}
  - {<<: *pattern_with_feedback, figure: 3 (integrating detector), sweep: pattern_integrating_eta}
  - {<<: *pattern_with_feedback, figure: 3 (every-photon seeding), sweep: pattern_every_photon_eta}
  - {<<: *pattern_with_feedback, figure: 3 (θ fixed at 62.5 ps), sweep: pattern_fixed_spacing_eta}
  - {<<: *pattern_with_feedback, figure: 3 (carrier decay 1e9/s), sweep: pattern_slow_carriers_eta}
  - {<<: *pattern_with_feedback, figure: 3 (period of 12 samples), sweep: pattern_short_eta}

  - <<: &value {text: NMSE is 0.015 at γ = 0.41, kind: value, paper: 0.015, where: {gamma: 0.41}}
    figure: 6 (our reading)
    sweep: ours_gamma
  - {<<: *value, figure: 6 (input not centred), sweep: uncentred_gamma}
  - {<<: *value, figure: 6 (amplitude 1), sweep: shallow_gamma}
  - {<<: *value, figure: 6 (integrating detector), sweep: integrating_gamma}
  - {<<: *value, figure: 6 (every-photon seeding), sweep: every_photon_gamma}
  - {<<: *value, figure: 6 (θ fixed at 62.5 ps), sweep: fixed_spacing_gamma}
  - {<<: *value, figure: 6 (carrier decay 1e9/s), sweep: slow_carriers_gamma}
  - {<<: *value, figure: 6 (Mackey-Glass step 1), sweep: long_step_gamma}

  - <<: &minimum {text: NMSE is lowest at γ = 0.41, kind: minimum, paper: 0.41, along: gamma}
    figure: 6 (our reading)
    sweep: ours_gamma
  - {<<: *minimum, figure: 6 (input not centred), sweep: uncentred_gamma}
  - {<<: *minimum, figure: 6 (amplitude 1), sweep: shallow_gamma}
  - {<<: *minimum, figure: 6 (integrating detector), sweep: integrating_gamma}
  - {<<: *minimum, figure: 6 (every-photon seeding), sweep: every_photon_gamma}
  - {<<: *minimum, figure: 6 (θ fixed at 62.5 ps), sweep: fixed_spacing_gamma}
  - {<<: *minimum, figure: 6 (carrier decay 1e9/s), sweep: slow_carriers_gamma}
  - {<<: *minimum, figure: 6 (Mackey-Glass step 1), sweep: long_step_gamma}

  - <<: &with_nodes {text: NMSE falls with N up to 80, kind: falls, along: nodes, where: {nodes: {max: 80}}}
    figure: 6 (our reading)
    sweep: ours_nodes
  - {<<: *with_nodes, figure: 6 (input not centred), sweep: uncentred_nodes}
  - {<<: *with_nodes, figure: 6 (amplitude 1), sweep: shallow_nodes}
  - {<<: *with_nodes, figure: 6 (integrating detector), sweep: integrating_nodes}
  - {<<: *with_nodes, figure: 6 (every-photon seeding), sweep: every_photon_nodes}
  - {<<: *with_nodes, figure: 6 (θ fixed at 62.5 ps), sweep: fixed_spacing_nodes}
  - {<<: *with_nodes, figure: 6 (carrier decay 1e9/s), sweep: slow_carriers_nodes}
  - {<<: *with_nodes, figure: 6 (Mackey-Glass step 1), sweep: long_step_nodes}

  - <<: &with_bias {text: NMSE falls with P_DC up to 2.5, kind: falls, along: p_dc, where: {p_dc: {max: 2.5}}}
    figure: 6 (our reading)
    sweep: ours_p_dc
  - {<<: *with_bias, figure: 6 (input not centred), sweep: uncentred_p_dc}
  - {<<: *with_bias, figure: 6 (amplitude 1), sweep: shallow_p_dc}
  - {<<: *with_bias, figure: 6 (integrating detector), sweep: integrating_p_dc}
  - {<<: *with_bias, figure: 6 (every-photon seeding), sweep: every_photon_p_dc}
  - {<<: *with_bias, figure: 6 (θ fixed at 62.5 ps), sweep: fixed_spacing_p_dc}
  - {<<: *with_bias, figure: 6 (carrier decay 1e9/s), sweep: slow_carriers_p_dc}
  - {<<: *with_bias, figure: 6 (Mackey-Glass step 1), sweep: long_step_p_dc}

  - <<: &with_feedback {text: NMSE falls with η up to 0.2, kind: falls, along: eta, where: {eta: {max: 0.2}}}
    figure: 6 (our reading)
    sweep: ours_eta
  - {<<: *with_feedback, figure: 6 (input not centred), sweep: uncentred_eta}
  - {<<: *with_feedback, figure: 6 (amplitude 1), sweep: shallow_eta}
  - {<<: *with_feedback, figure: 6 (integrating detector), sweep: integrating_eta}
  - {<<: *with_feedback, figure: 6 (every-photon seeding), sweep: every_photon_eta}
  - {<<: *with_feedback, figure: 6 (θ fixed at 62.5 ps), sweep: fixed_spacing_eta}
  - {<<: *with_feedback, figure: 6 (carrier decay 1e9/s), sweep: slow_carriers_eta}
  - {<<: *with_feedback, figure: 6 (Mackey-Glass step 1), sweep: long_step_eta}
