# Every setting with its default. As it stands, this file runs the offline demo.
# A file of your own needs only what differs: its mappings merge with these, and its lists replace them.
# Paths are relative to the file that names them.

# Each data set has a name and one of `path`, `download` and `generate`, and may override any setting below.
# `eyechart run DATA` replaces this list with DATA.
datasets:
  - name: textures
    generate: {kind: textures, classes: 6, per_class: 20, size: 256}
    framing: crop
    size: 64
    modes: [blur, noise, scale]
    features: [lbp]
    classifiers: [nn, lin]
    block_levels: [1, 5, 9]
    local: {use: false}
    faults: {trials: 3}
  - name: markers
    generate: {kind: markers, markers: 47, others: 116, size: 128}
    size: 128
    positive: artcode
    modes: [blur]
    features: [soh, topology]
    classifiers: [rf]
    recommend: {features: [], classifiers: []}
    local: {use: false}
    rf: {trees: 20}
    adaptive: {candidates: []}
    study: {trees: [10, 20, 30], analysis_runs: 5}
    verify: {blocks_show_class: false}
    faults: {trials: 3}

results: results/{dataset} # Where the output goes. `eyechart run` sets it from --out.
command: [] # The words after `eyechart run`, which sets this. The commands in the report start from them.
seed: 0 # The one seed of noise, samples, folds and forests.

# Images
sample: null # Use a seeded, stratified subset of this many images.
kylberg_names: false # Take the class and the sets A to D from names like blanket1-a-p001.png. A set is a group.
columns: {path: null, label: null, group: null, split: null, mask: null} # A sheet's own names for these, or `none`.
class_depth: null # 1 if subfolders are the classes, 2 if theirs are. It is asked for where both seem to be.
intensity: null # [black, white] in images of over 8 bits. By default it is found from their values.
look_alikes: true # Count copies, video frames, exposures and overlapping crops of one part as one source.
group_pattern: null # A regular expression that takes the group from each path, such as 'part(\d+)'.
distinct_pattern: null # Another. The images whose paths it matches are never taken for look-alikes.
positive: null # The positive one of two classes. It also turns on the two studies of Xu et al.
good: null # The class of good parts. All others are defects, which may be few or none. See docs/defects.md.
defective: null # With `good`: count all defects as this one class. By default, if a model knows only these two.
# `resize` the whole image, `crop` its middle, or `centre`: resize its shorter side and then crop the middle.
framing: null # By default what a model states, or else `resize`.
size: null # The working size in pixels, or [height, width]. By default what a network states, or for others 128.
shard_size: 500 # Images per job when degrading, extracting or asking a model. It changes no result.

# What to test. Every feature meets every classifier, in every mode and at every stage.
# Also mixed, defocus, square, dim, glare, cast, and ImageNet-C's corruptions by name or all as imagenet-c.
modes: [blur, noise, scale, motion, jpeg, dark, camera] # Clean images are always tested.
levels: {} # Other levels for a mode, in its own unit and from mild to severe, such as {motion: [2, 4, 8]}.
# What your camera does, in the files' own pixels, grey levels and stops. Each is tested, demanded and trained for.
conditions: {} # Such as {night: {motion: 12, dark: 3, noise: 4, jpeg: 70}}.
field: null # A folder of pictures from production. What they suffer from becomes the condition `field`.
camera_order: true # Modes act on the file and keep its grain. If false, they act on the framed picture, as in the papers.
frost: null # A folder with ImageNet-C's photographs of frost. By default they are downloaded.
imagenet_c_framing: null # Frame models of 224 px as ImageNet-C does. By default, if it is the only mode.
# Also fra, hog, soh, topology, scalespace, colour, a pretrained backbone as hub:ORG/NAME, and joins such as lbp+colour.
features: [lbp, ecm]
classifiers: [lin] # Also stiff-lin, nn, knn, rf, svm. The time of nn, knn and svm grows with the square of the images.
folds: 5 # Of the cross-validation, unless the data brings its own split.
repeats: 1
rf: {trees: 100}
svm: {cost: 10, miss_cost: 3} # Missing the positive class costs as much as `miss_cost` false alarms.

# A trained model of your own. With one, `features` and `classifiers` are empty unless you name some.
model:
  path: null # FILE.onnx, FILE.py:FUNCTION, FILE.eyechart, hub:ORG/NAME, or a folder in the hub's layout.
  others: [] # More models, each a path, or a mapping with `path` and any of the next eight settings.
  baseline: null # The model in production, given likewise. No model may be worse than it.
  # Each of these eight is by default what the model states.
  classes: null # The order of its scores. Or else sorted, or ImageNet's for 1,000 scores.
  mean: null # A network gets (pixel / 255 - mean) / std. Or else 0 and 1.
  std: null
  bgr: null # Whether it takes blue first.
  crop: null # The share of the resized image that it sees, such as 0.875 for 224 of 256 px. Or else 1.
  resize: null # In place of `crop`: the shorter side before the crop, such as 256, or [height, width].
  transform: null # FILE.py:NAME. It turns a PIL image into the model's input, in place of all of these but `classes`.
  interpolation: null # bicubic, bilinear, nearest, lanczos, box or hamming. Or else bicubic.
  block_levels: [1] # The levels at which its blocks are tested.
  resize_blocks: true # Enlarge blocks to the working size, so that the model sees one size only.
  rectify: false # Tune a rectifier for it. With a split, the training side then goes through it too.
  probe: true # Stop and fail the check if its answers vary from call to call, or with the rest of the batch.
  device: auto # cpu, gpu, or auto for a GPU where onnxruntime or torch has one.
repair: false # Write repaired.onnx, and test it against the model. See docs/repair.md.
repair_images: 128 # The most that it is fitted and chosen on. The others are scored.

# Blocks and rectification (Xu et al.)
blocks:
  grid: 2 # Separation cuts the image into grid x grid blocks.
  # Occlusion keeps each of these: [top, left, bottom, right] in shares of the image.
  masks: [[0, 0, 0.5, 1], [0.5, 0, 1, 1], [0, 0, 1, 0.5], [0, 0.5, 1, 1]]
block_levels: [1] # The levels whose blocks vote. A rectifier is shipped only if they are all nine.
weights: {separation: 0.1, occlusion: 0.15} # Of one block's vote in rho.
thresholds: [[0.2, 0.2], [0.15, 0.3]] # The pairs [t1, t2] to report. They never enter a shipped model.
study: # Study 2, on clean images, when `positive` is set.
  runs: 5 # Of cross-validation, for the six metrics.
  analysis_runs: 10 # For the counts of correct and incorrect changes.
  trees: [10, 30, 100] # The forest sizes to compare.
  analysis_trees: 30 # The nearest of them is analysed.

# Degradation-adaptive classification (Gadermayr and Uhl)
adaptive:
  bins: [1, 5, 9, 13, 17, 21, 25, 29, 33] # The paper's grid of C ...
  overlaps: [0, 0.02, 0.04, 0.06, 0.08] # ... and d.
  level_counts: [1, 3, 5, 7, 9] # Repeat the experiment on the first so many levels.
  # What inner folds choose from when adaptation is a repair. `rf` and `svm` try the first of each binning.
  candidates:
    - {binning: count, bins: 4, overlap: 0.5}
    - {binning: count, bins: 9, overlap: 1}
    - {binning: width, bins: 5, overlap: 0.08}
    - {binning: width, bins: 13, overlap: 0.08}

# The choice of a model
tuning:
  images: 1000 # Inner folds use at most about this many.
  train_on_blocks: false # Let the tuned rectifier also try a second classifier, trained on blocks.
recommend: # More candidates, which stay out of the other tables.
  features: [scalespace+colour] # These, and the join of all features. Empty if you name `features` alone.
  classifiers: [lin] # What is tried on them. With a backbone, `stiff-lin` too unless you name some.
local: # The candidates that judge a picture by its worst cells, and so find small defects.
  use: null # By default they are tried, unless you name `features` without a backbone or `good`.
  pixels: 160000 # About the most that they see of an image. They keep its proportions, and enlarge nothing.
  false_alarms: null # The share of good parts to flag. By default they are weighed against misses, or else 0.05.
unknown:
  share: 0.05 # Of each class's clean images, which the shipped model may call unknown. More finds more foreign ones.

# Verification
verify:
  alpha: 0.05 # The level of the verdicts' tests.
  groups: 20 # Negative groups in the paper's table.
  blocks_show_class: true # Whether parts of an image can show its class. If not, no advice rests on the verdicts.
# Changes that should keep a prediction. Drop those that are no symmetry of your task.
relations: [flip_horizontal, flip_vertical, quarter_turn, brightness, translation]
faults:
  trials: 10 # How often each fault is seeded; 0 skips the study.
  images: 400 # On at most about this many clean images.
check: # What `eyechart run --check` demands of your model, or else of the recommended one.
  level: 3 # A pass covers clean images, and each mode up to this level, in the mean and for each class.
  # With a baseline, each of the next four is demanded only if you name it or `accuracy`.
  accuracy: 0.8 # The least balanced accuracy on clean images. Each class needs three quarters of it.
  loss: 0.13 # The most of it that a covered level may cost. A single class may lose twice as much.
  missed: 0.2 # With `good`: the largest share of defects that may pass, on clean images and at covered levels.
  false_alarms: 0.2 # Likewise for the good parts that are flagged.
  verdicts: false # Fail if `separation` or `occlusion` is violated.
  auc: null # The least effect of separation and occlusion on clean images.
  floors: [] # Least balanced accuracies, such as {mode: blur, level: 5, accuracy: 0.9}.
  violation_rate: null # The largest share of images that may break any one of `relations`.

# Parts of your own, by the names that you then use above. See docs/your-model.md.
custom:
  features: {} # NAME: {path: FILE.onnx, FILE.py:FUNCTION or a backbone}, optionally with colour, mean, std and device.
  degradations: {} # NAME: FILE.py:FUNCTION, or a mapping with path, unit and levels.
  classifiers: {} # NAME: {class: sklearn.naive_bayes.GaussianNB, params: {}}
