# yaml-language-server: $schema=../study.schema.json
# Series from a file. trace.csv is made up: a noisy two-tone drive and a filter's response to it.
seeds: 2
parameters: {nodes: 32, detector: photodiode}
tasks:
  forecast: {kind: file, path: trace.csv, column: drive, warmup: 20, train: 300, test: 150}
  mimic:
    kind: file
    path: trace.csv
    column: drive
    target_column: response
    warmup: 20
    train: 300
    test: 150
sweeps:
  forecast: {task: forecast, axes: {horizon: [1, 2, 5, 10]}}
  mimic: {task: mimic, axes: {eta: [0, 0.1, 0.2, 0.3]}}
