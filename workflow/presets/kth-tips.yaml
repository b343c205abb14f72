# The experiments of Gadermayr and Uhl on KTH-TIPS, with our features for the recommended model.
datasets:
  - {name: kth-tips, download: kth-tips}
# Each class is one physical sample, seen from nine distances, so most of its pictures are one source. As in the
# paper, they are split anyway. Images with other names are searched for look-alikes as usual.
distinct_pattern: 'scale_\d+_im_\d+'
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
