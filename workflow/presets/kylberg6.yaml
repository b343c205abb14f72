# The experiments of Gadermayr and Uhl on six of Kylberg's classes, with our features for the recommended model.
datasets:
  - {name: kylberg6, download: kylberg6}
framing: crop
camera_order: false
modes: [blur, noise, scale]
features: [lbp, fra, hog, ecm]
classifiers: [nn, knn, lin]
block_levels: [1, 2, 3, 4, 5, 6, 7, 8, 9]
adaptive:
  level_counts: [1, 2, 3, 4, 5, 6, 7, 8, 9]
recommend:
  features: [scalespace+colour]
