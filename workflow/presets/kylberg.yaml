# The experiments of Gadermayr and Uhl, on the data of their paper.
datasets:
  - {name: kylberg, download: kylberg}
kylberg_names: true
framing: crop
shard_size: 1120 # Its features are so quick that smaller jobs would be mostly start-up.
camera_order: false
modes: [blur, noise, scale]
features: [lbp, fra, hog, ecm]
classifiers: [nn, knn, lin]
block_levels: [1] # The paper has no blocks; these give verdicts on clean images.
adaptive:
  level_counts: [1, 2, 3, 4, 5, 6, 7, 8, 9]
