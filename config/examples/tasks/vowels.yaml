# yaml-language-server: $schema=../../study.schema.json
# Labelled sequences from a Python function: which of nine people is speaking?
# The first run downloads the data.
tasks:
  vowels: {kind: sequences, function: "datasets.py:vowels"}
sweeps:
  speaker: {task: vowels, axes: {gamma: [0.05, 0.1, 0.2, 0.4, 0.8]}}
