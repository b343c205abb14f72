# The two studies of Xu et al., and the topology feature. Their images are not public, so this generates
# markers. For any two-class set: eyechart run DATA --config artcodes --positive LABEL --out DIR
datasets:
  - name: artcodes
    generate: {kind: markers, markers: 47, others: 116, size: 512}
positive: artcode
size: 512
shard_size: 100
camera_order: false
modes: [blur, noise, scale]
features: [soh, topology]
classifiers: [rf, svm]
repeats: 5
block_levels: [1, 5, 9]
verify:
  blocks_show_class: false # A block seldom holds a whole marker.
adaptive:
  candidates: []
study:
  trees: [10, 20, 30, 50, 100, 200, 500, 1000]
