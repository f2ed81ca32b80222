# yaml-language-server: $schema=study.schema.json
# The paper's Figs. 2-9 and its claims. docs/reproduction.md gives the reasons for this reading.
name: paper
notes: >
  Figs. 2–9 of “Reservoir computing and task performing through using high-β lasers with delayed
  optical feedback”, simulated anew. The model is a reconstruction, and our reading of the paper
  is a calibration, so agreement is not independent confirmation. Neither task needs a laser:
  a linear filter solves both.

  The paper only cites its model, and this is not the authors' code. It also leaves the input's
  scaling, the pattern and the detector open. Of about fifteen readings tried, ours was nearest to
  the paper's numbers. The study “readings” shows others.

  The pattern's target is its input, so a wire scores NMSE 0, and repeating the last value predicts
  Mackey-Glass better than the paper's best. On such smooth signals the paper's MC measures how
  predictable they are, and we call it signal memory. Its floor is what the same laser scores when
  it is fed an unrelated draw of the signal. True MC uses independent input. Neither can pass 100,
  the longest lag.

  The paper's detector reads the photons inside the cavity, which no experiment can do. The study
  “beyond” gives scores for a photodiode.
seeds: 4 # and more where four leave a claim open, by the rule in docs/reproduction.md
parameters: {gamma: 0.81, nodes: 64, eta: 0.2, p_dc: 2.5, amplitude: 5, delay: 4e-9}

tasks:
  pattern: {kind: pattern, period: 48}
  mackey_glass: {kind: mackey-glass, step: 0.3, horizon: 1}
  random: {kind: memory, max_lag: 100}

sweeps:
  pattern_output:
    <<: &pattern {task: pattern, parameters: {amplitude: 1}}
    measure: output
  pattern_gamma:
    <<: *pattern
    axes: &gamma {gamma: {start: 0.11, stop: 1.51, step: 0.1}}
  pattern_nodes:
    <<: *pattern
    seeds: &many 28
    axes: &nodes {nodes: [&node_range {start: 10, stop: 160, step: 10}, 64]}
  pattern_p_dc:
    <<: *pattern
    seeds: *many
    axes: &p_dc {p_dc: [&p_dc_range {start: 1, stop: 4, step: 0.2}, 1.3, 1.5, 1.7, 2.5]}
  pattern_eta:
    <<: *pattern
    axes: &eta {eta: {start: 0, stop: 0.3, step: 0.02}}
  pattern_eta_nodes:
    <<: *pattern
    axes: &eta_nodes {<<: *eta, nodes: *node_range}
  pattern_eta_p_dc:
    <<: *pattern
    axes: &eta_p_dc {<<: *eta, p_dc: *p_dc_range}
  pattern_memory:
    <<: *pattern
    measure: memory_capacity
    axes: &nodes_p_dc {<<: *nodes, p_dc: &biases [1.5, 2.0, 2.5]}
  pattern_memory_nodes: {<<: *pattern, measure: memory_capacity, seeds: *many, axes: *nodes}
  pattern_memory_growth:
    <<: *pattern
    measure: memory_capacity
    axes: {nodes: {start: 10, stop: 100, step: 30}, seed: {start: 28, stop: 91, step: 1}}

  mackey_glass_output: {task: mackey_glass, measure: output}
  mackey_glass_gamma: {task: mackey_glass, axes: *gamma}
  mackey_glass_quoted_gamma: {task: mackey_glass, seeds: *many, axes: {gamma: [0.41]}}
  mackey_glass_nodes: {task: mackey_glass, seeds: *many, axes: *nodes}
  mackey_glass_p_dc: {task: mackey_glass, seeds: *many, axes: *p_dc}
  mackey_glass_eta: {task: mackey_glass, seeds: *many, axes: *eta}
  mackey_glass_eta_nodes: {task: mackey_glass, axes: *eta_nodes}
  mackey_glass_eta_p_dc: {task: mackey_glass, axes: *eta_p_dc}
  mackey_glass_memory: {task: mackey_glass, measure: memory_capacity, axes: *nodes_p_dc}
  mackey_glass_memory_nodes: {task: mackey_glass, measure: memory_capacity, seeds: *many, axes: *nodes}
  mackey_glass_memory_few_nodes:
    task: mackey_glass
    measure: memory_capacity
    seeds: *many
    axes: {nodes: {start: 10, stop: 50, step: 10}, p_dc: *biases}

  true_memory: {task: random, axes: *nodes_p_dc}
  true_memory_eta_p_dc: {task: random, axes: *eta_p_dc}

figures:
  fig2:
    title: The pattern at the base point.
    columns: 1
    panels:
      - {sweep: pattern_output, beside: [target], where: &window {sample: {max: 600}}}
      - {sweep: pattern_output, quantity: error, where: *window}
  fig3:
    title: NMSE on the pattern.
    panels:
      - {sweep: pattern_gamma, marks: [{x: 0.81, y: 0.046, label: "paper's minimum"}]}
      - {sweep: pattern_nodes, marks: [{x: 64, y: 0.0467}]}
      - {sweep: pattern_p_dc, marks: [{x: 2.5, y: 0.0467}, {x: 1.7, label: "paper: flat above"}]}
      - {sweep: pattern_eta, marks: [{x: 0.2, y: 0.0467}, {x: 0.15, label: "paper: flat above"}]}
  fig4:
    title: NMSE on the pattern, over two axes.
    panels:
      - {sweep: pattern_eta_nodes, marks: [{x: 0.05, label: "paper: low beyond"}, {y: 50, label: ""}]}
      - {sweep: pattern_eta_p_dc, marks: [{y: 1.3, label: "paper: low above"}]}
  fig5:
    title: Mackey-Glass at the base point.
    columns: 1
    panels:
      - {sweep: mackey_glass_output, beside: [target]}
      - {sweep: mackey_glass_output, quantity: error}
      - {sweep: mackey_glass_output, quantity: weights}
  fig6:
    title: NMSE on Mackey-Glass.
    panels:
      - {sweep: mackey_glass_gamma, marks: [{x: 0.41, y: 0.015, label: "paper's minimum"}]}
      - {sweep: mackey_glass_nodes, marks: [{x: 80, label: "paper: flat above"}]}
      - {sweep: mackey_glass_p_dc, marks: [{x: 2.5, label: "paper: flat above"}]}
      - {sweep: mackey_glass_eta, marks: [{x: 0.2, label: "paper: flat above"}]}
  fig7:
    title: NMSE on Mackey-Glass, over two axes.
    panels:
      - sweep: mackey_glass_eta_nodes
        marks: [{x: 0.2, label: "paper: lowest beyond"}, {y: 60, label: ""}]
      - {sweep: mackey_glass_eta_p_dc, marks: [{y: 2, label: "paper: even above"}]}
  fig8:
    title: Memory by lag at the base point, and its sum against N.
    panels:
      - sweep: pattern_memory_nodes
        title: pattern
        quantity: memory
        where: &base {nodes: 64}
        marks: &bound [{y: 0.94, label: "paper: above this"}]
      - {sweep: pattern_memory_nodes, title: pattern, marks: [{x: 100, label: "paper: flat above"}]}
      - {sweep: mackey_glass_memory_nodes, title: Mackey-Glass, quantity: memory, where: *base, marks: *bound}
      - {sweep: mackey_glass_memory_nodes, title: Mackey-Glass}
      - {sweep: true_memory, title: independent input, quantity: memory, where: {nodes: 64, p_dc: 2.5, lag: {max: 20}}}
      - {sweep: true_memory, title: independent input, where: {p_dc: 2.5}}
  fig9:
    title: Memory against N at three biases.
    columns: 3
    panels:
      - sweep: mackey_glass_memory
        title: Mackey-Glass
        curves: true
        marks: [{x: 50, label: "paper: curves part"}]
      - {sweep: pattern_memory, title: pattern, curves: true}
      - {sweep: true_memory, title: independent input, curves: true}

tolerances: {value: 0.25, trend: 0.1, plateau: 0.2, minimum: 0.1, ordering: 0.01}

claims:
  - {figure: 2, text: Pattern NMSE is 0.0467 at the base point,
     kind: value, paper: 0.0467, sweep: pattern_nodes, where: *base}
  - {figure: 2, text: Every period of the pattern is recognised,
     kind: above, paper: 1, sweep: pattern_output, quantity: recognition}

  - {figure: 3a, text: Pattern NMSE is 0.046 at γ = 0.81,
     kind: value, paper: 0.046, sweep: pattern_nodes, where: *base}
  - {figure: 3a, text: Pattern NMSE is lowest at γ = 0.81,
     kind: minimum, paper: 0.81, along: gamma, sweep: pattern_gamma}
  - {figure: 3a, text: Pattern NMSE rises above γ = 0.81,
     kind: rises, along: gamma, sweep: pattern_gamma, where: {gamma: {min: 0.81}}}
  - {figure: 3b, text: Pattern NMSE falls with N, kind: falls, along: nodes, sweep: pattern_nodes}
  - {figure: 3b, text: Pattern NMSE falls less from N = 64 to 160 than from 10 to 64,
     kind: ordering, sweep: pattern_nodes, where: {nodes: 64}, relative_to: {nodes: 10},
     lower_than: {sweep: pattern_nodes, where: {nodes: 160}, relative_to: {nodes: 64}}}
  - {figure: 3c, text: Pattern NMSE falls with P_DC up to 1.7,
     kind: falls, along: p_dc, sweep: pattern_p_dc, where: {p_dc: {max: 1.7}}}
  - {figure: 3c, text: Pattern NMSE is flat above P_DC = 1.7,
     kind: plateau, along: p_dc, sweep: pattern_p_dc, where: {p_dc: {min: 1.7}}}
  - {figure: 3d, text: Pattern NMSE falls with η up to 0.15,
     kind: falls, along: eta, sweep: pattern_eta, where: {eta: {max: 0.15}}}
  - {figure: 3d, text: Pattern NMSE is flat above η = 0.15,
     kind: plateau, along: eta, sweep: pattern_eta, where: {eta: {min: 0.15}}}

  - {figure: 4, text: "Pattern NMSE is of order 0.01 for N > 50 and η from 0.05 to 0.3",
     kind: below, paper: 0.1, sweep: pattern_eta_nodes, where: {eta: {min: 0.05}, nodes: {min: 51}}}
  - {figure: 4, text: "Pattern NMSE is of order 0.01 for every η once P_DC > 1.3",
     kind: below, paper: 0.1, sweep: pattern_eta_p_dc, where: {p_dc: {min: 1.3}}}

  - {figure: 5, text: Mackey-Glass errors are smaller than the pattern's,
     kind: ordering, sweep: mackey_glass_output, quantity: nmse,
     lower_than: {sweep: pattern_output, quantity: nmse}}
  - {figure: 5, text: "Mackey-Glass accuracy, 1 − NMSE, is about 98%",
     kind: value, paper: 0.02, sweep: mackey_glass_output, quantity: nmse}

  - {figure: 6a, text: Mackey-Glass NMSE is 0.015 at γ = 0.41,
     kind: value, paper: 0.015, sweep: mackey_glass_quoted_gamma}
  - {figure: 6a, text: Mackey-Glass NMSE is lowest at γ = 0.41,
     kind: minimum, paper: 0.41, along: gamma, sweep: mackey_glass_gamma}
  - {figure: 6b, text: Mackey-Glass NMSE falls with N up to 80,
     kind: falls, along: nodes, sweep: mackey_glass_nodes, where: {nodes: {max: 80}}}
  - {figure: 6b, text: Mackey-Glass NMSE is flat above N = 80,
     kind: plateau, along: nodes, sweep: mackey_glass_nodes, where: {nodes: {min: 80}}}
  - {figure: 6c, text: Mackey-Glass NMSE falls with P_DC up to 2.5,
     kind: falls, along: p_dc, sweep: mackey_glass_p_dc, where: {p_dc: {max: 2.5}}}
  - {figure: 6c, text: Mackey-Glass NMSE is flat above P_DC = 2.5,
     kind: plateau, along: p_dc, sweep: mackey_glass_p_dc, where: {p_dc: {min: 2.5}}}
  - {figure: 6d, text: Mackey-Glass NMSE falls with η up to 0.2,
     kind: falls, along: eta, sweep: mackey_glass_eta, where: {eta: {max: 0.2}}}
  - {figure: 6d, text: Mackey-Glass NMSE is flat above η = 0.2,
     kind: plateau, along: eta, sweep: mackey_glass_eta, where: {eta: {min: 0.2}}}

  - {figure: 7, text: "Mackey-Glass NMSE is lower for N > 60 and η > 0.2 than for fewer nodes",
     kind: ordering, sweep: mackey_glass_eta_nodes, where: &corner {nodes: {min: 61}, eta: {min: 0.21}},
     lower_than: {sweep: mackey_glass_eta_nodes, where: {nodes: {max: 60}, eta: {min: 0.21}}}}
  - {figure: 7, text: "Mackey-Glass NMSE is lower for N > 60 and η > 0.2 than for less feedback",
     kind: ordering, sweep: mackey_glass_eta_nodes, where: *corner,
     lower_than: {sweep: mackey_glass_eta_nodes, where: {nodes: {min: 61}, eta: {max: 0.2}}}}
  - {figure: 7, text: Mackey-Glass NMSE is higher at P_DC = 1 with weak feedback than over the map,
     kind: ordering, sweep: mackey_glass_eta_p_dc,
     lower_than: {sweep: mackey_glass_eta_p_dc, where: {p_dc: 1, eta: {max: 0.05}}}}
  - {figure: 7, text: "Mackey-Glass NMSE is even across η once P_DC > 2",
     kind: plateau, along: eta, sweep: mackey_glass_eta_p_dc, where: {p_dc: {min: 2.1}}}

  - {figure: 8a, text: Pattern m(i) stays above 0.94,
     kind: above, paper: 0.94, sweep: pattern_memory_nodes, quantity: memory, where: *base}
  - {figure: 8c, text: Mackey-Glass m(i) is higher than the pattern's,
     kind: ordering, sweep: pattern_memory_nodes, quantity: memory, where: *base,
     lower_than: {sweep: mackey_glass_memory_nodes, quantity: memory, where: *base}}
  - {figure: 8b, text: Pattern MC grows with N up to 100 (MC cannot pass 100),
     kind: rises, along: nodes, sweep: pattern_memory_growth}
  - {figure: 8b, text: "Pattern MC grows linearly, so it doubles from N = 50 to 100 (MC cannot pass 100)",
     kind: value, paper: 2, sweep: pattern_memory_nodes, where: {nodes: 100}, relative_to: {nodes: 50}}
  - {figure: 8b, text: Pattern MC levels off above N = 100 (MC cannot pass 100),
     kind: plateau, along: nodes, sweep: pattern_memory_nodes, where: &level {nodes: {min: 100}}}
  - {figure: 8d, text: Mackey-Glass MC grows with N up to 100 (MC cannot pass 100),
     kind: rises, along: nodes, sweep: mackey_glass_memory_nodes, where: {nodes: {max: 100}}}
  - {figure: 8d, text: Mackey-Glass MC levels off above N = 100 (MC cannot pass 100),
     kind: plateau, along: nodes, sweep: mackey_glass_memory_nodes, where: *level}
  - {figure: 8d, text: Mackey-Glass MC is nearer its final value at N = 50 than the pattern's,
     kind: ordering, sweep: pattern_memory_nodes, where: &midway {nodes: 50}, relative_to: {nodes: 160},
     lower_than: {sweep: mackey_glass_memory_nodes, where: *midway, relative_to: {nodes: 160}}}

  - {figure: 9a, text: Mackey-Glass MC does not depend on P_DC for N ≤ 50,
     kind: plateau, along: p_dc, sweep: mackey_glass_memory_few_nodes}
  - {figure: 9a, text: "Mackey-Glass MC is higher at P_DC = 2.5 than at 1.5 for N > 50",
     kind: ordering, sweep: mackey_glass_memory, where: {p_dc: 1.5, nodes: {min: 51}},
     lower_than: {sweep: mackey_glass_memory, where: {p_dc: 2.5, nodes: {min: 51}}}}
  - {figure: 9b, text: Pattern MC loses more at P_DC = 1.5 than Mackey-Glass MC does,
     kind: ordering, sweep: pattern_memory, where: {p_dc: 1.5}, relative_to: {p_dc: 2.5},
     lower_than: {sweep: mackey_glass_memory, where: {p_dc: 1.5}, relative_to: {p_dc: 2.5}}}
