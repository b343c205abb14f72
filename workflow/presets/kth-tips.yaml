# The experiments of Gadermayr and Uhl on KTH-TIPS, with our features for the recommended model.
datasets:
  - {name: kth-tips, download: kth-tips}
# Each class is one physical sample, seen from nine distances, so most of its pictures are one source. As in the
# paper, they are split anyway. For other images, `kylberg6` is the same study with the search left on.
look_alikes: false
framing: crop
modes: [blur, noise, scale]
features: [lbp, fra, hog, ecm]
classifiers: [nn, knn, lin]
block_levels: [1, 2, 3, 4, 5, 6, 7, 8, 9]
adaptive:
  level_counts: [1, 2, 3, 4, 5, 6, 7, 8, 9]
recommend:
  features: [scalespace+colour]
