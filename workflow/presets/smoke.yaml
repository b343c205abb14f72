# Every rule, on a few small generated images.
datasets:
  - name: smoke
    generate: {kind: textures, classes: 2, per_class: 12, size: 64}
positive: sand
size: 48
shard_size: 12
camera_order: false
modes: [noise]
features: [lbp]
classifiers: [lin]
folds: 3
block_levels: [1, 9]
adaptive: {bins: [1, 5], overlaps: [0, 0.08], level_counts: [1, 9]}
study: {runs: 2, analysis_runs: 2}
faults: {trials: 2}
