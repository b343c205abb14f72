# The experiments of Gadermayr and Uhl on KTH-TIPS, with our features for the recommended model.
datasets:
  - {name: kth-tips, download: kth-tips}
framing: crop
modes: [blur, noise, scale]
features: [lbp, fra, hog, ecm]
classifiers: [nn, knn, lin]
block_levels: [1, 2, 3, 4, 5, 6, 7, 8, 9]
adaptive:
  level_counts: [1, 2, 3, 4, 5, 6, 7, 8, 9]
recommend:
  features: [scalespace+colour]
