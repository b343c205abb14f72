# Written by `make schema` from eyechart/settings/sections.py.
$defs:
  Adaptive:
    additionalProperties: false
    properties:
      bins:
        default: [1, 5, 9, 13, 17, 21, 25, 29, 33]
        description: The grid of C.
        items: {minimum: 1, type: integer}
        minItems: 1
        type: array
      candidates:
        default:
        - {binning: count, bins: 4, overlap: 0.5}
        - {binning: count, bins: 9, overlap: 1}
        - {binning: width, bins: 5, overlap: 0.08}
        - {binning: width, bins: 13, overlap: 0.08}
        description: The settings that inner folds choose from.
        items: {$ref: '#/$defs/Bins'}
        type: array
      level_counts:
        default: [1, 3, 5, 7, 9]
        description: Numbers of levels to repeat the experiment on.
        items: {maximum: 9, minimum: 1, type: integer}
        minItems: 1
        type: array
      overlaps:
        default: [0, 0.02, 0.04, 0.06, 0.08]
        description: The grid of d.
        items: {minimum: 0, type: number}
        minItems: 1
        type: array
    title: Adaptive
    type: object
  Bins:
    additionalProperties: false
    properties:
      binning:
        description: Bins of equal width or count.
        enum: [width, count]
        type: string
      bins: {description: 'The number of bins, C.', minimum: 1, type: integer}
      overlap: {description: 'The overlap of bins, d.', minimum: 0, type: number}
    required: [binning, bins, overlap]
    title: Bins
    type: object
  BlockWeights:
    additionalProperties: false
    properties:
      occlusion: {default: 0.15, description: The weight of an occlusion block., minimum: 0, type: number}
      separation: {default: 0.1, description: The weight of a separation block., minimum: 0, type: number}
    title: BlockWeights
    type: object
  Check:
    additionalProperties: false
    properties:
      accuracy:
        anyOf:
        - {maximum: 1, minimum: 0, type: number}
        - {type: 'null'}
        default: 0.8
        description: The least balanced accuracy on clean images.
      auc:
        anyOf:
        - {maximum: 1, minimum: 0, type: number}
        - {type: 'null'}
        default: null
        description: The least effect of separation and occlusion.
      false_alarms:
        anyOf:
        - {maximum: 1, minimum: 0, type: number}
        - {type: 'null'}
        default: 0.2
        description: With `good`, the most good parts that may be flagged.
      floors:
        default: []
        description: The least balanced accuracies at single levels.
        items: {$ref: '#/$defs/Floor'}
        type: array
      level: {default: 3, description: The last level of each mode that a pass covers., maximum: 9, minimum: 1,
        type: integer}
      loss:
        anyOf:
        - {maximum: 1, minimum: 0, type: number}
        - {type: 'null'}
        default: 0.13
        description: The most balanced accuracy that a covered level may cost.
      missed:
        anyOf:
        - {maximum: 1, minimum: 0, type: number}
        - {type: 'null'}
        default: 0.2
        description: With `good`, the most defects that may pass as good.
      verdicts: {default: false, description: Whether a violated verdict on blocks fails the check., type: boolean}
      violation_rate:
        anyOf:
        - {maximum: 1, minimum: 0, type: number}
        - {type: 'null'}
        default: null
        description: The most that a label-free relation may fail.
    title: Check
    type: object
  Columns:
    additionalProperties: false
    properties:
      group:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: The column of the groups, or `none`.
      label:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: The column of the classes, or `none`.
      mask:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: The column of the masks, or `none`.
      path:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: The column of the files.
      split:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: The column of the split, or `none`.
    title: Columns
    type: object
  Custom:
    additionalProperties: false
    properties:
      classifiers:
        default: {}
        description: Classifiers of scikit-learn by name.
        patternProperties:
          ^[A-Za-z][A-Za-z0-9_-]*$: {$ref: '#/$defs/OwnClassifier'}
        type: object
      degradations:
        default: {}
        description: Degradations by name.
        patternProperties:
          ^[A-Za-z][A-Za-z0-9_-]*$:
            anyOf:
            - {type: string}
            - {$ref: '#/$defs/OwnDegradation'}
        type: object
      features:
        default: {}
        description: Features by name.
        patternProperties:
          ^[A-Za-z][A-Za-z0-9_-]*$: {$ref: '#/$defs/OwnFeature'}
        type: object
    title: Custom
    type: object
  Dataset:
    additionalProperties: false
    description: A data set, which may hold any other setting for itself alone.
    properties:
      adaptive: {$ref: '#/properties/adaptive'}
      block_levels: {$ref: '#/properties/block_levels'}
      blocks: {$ref: '#/properties/blocks'}
      camera_order: {$ref: '#/properties/camera_order'}
      check: {$ref: '#/properties/check'}
      class_depth: {$ref: '#/properties/class_depth'}
      classifiers: {$ref: '#/properties/classifiers'}
      columns: {$ref: '#/properties/columns'}
      command: {$ref: '#/properties/command'}
      conditions: {$ref: '#/properties/conditions'}
      custom: {$ref: '#/properties/custom'}
      defective: {$ref: '#/properties/defective'}
      distinct_pattern: {$ref: '#/properties/distinct_pattern'}
      download:
        anyOf:
        - enum: [kylberg, kylberg6, kth-tips]
          type: string
        - {type: 'null'}
        default: null
        description: A public data set.
      faults: {$ref: '#/properties/faults'}
      features: {$ref: '#/properties/features'}
      field: {$ref: '#/properties/field'}
      folds: {$ref: '#/properties/folds'}
      framing: {$ref: '#/properties/framing'}
      frost: {$ref: '#/properties/frost'}
      generate:
        anyOf:
        - {$ref: '#/$defs/Recipe'}
        - {type: 'null'}
        default: null
        description: Seeded, generated images.
      good: {$ref: '#/properties/good'}
      group_pattern: {$ref: '#/properties/group_pattern'}
      imagenet_c_framing: {$ref: '#/properties/imagenet_c_framing'}
      intensity: {$ref: '#/properties/intensity'}
      kylberg_names: {$ref: '#/properties/kylberg_names'}
      levels: {$ref: '#/properties/levels'}
      local: {$ref: '#/properties/local'}
      look_alikes: {$ref: '#/properties/look_alikes'}
      mirror:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: Another address for the download's archives.
      model: {$ref: '#/properties/model'}
      modes: {$ref: '#/properties/modes'}
      name: {description: The name of its results folder., pattern: '^\w[\w.-]*$', type: string}
      path:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: A folder with a subfolder per class, or a CSV sheet.
      per_class:
        anyOf:
        - {minimum: 1, type: integer}
        - {type: 'null'}
        default: null
        description: The images per class that the mirror holds.
      positive: {$ref: '#/properties/positive'}
      recommend: {$ref: '#/properties/recommend'}
      relations: {$ref: '#/properties/relations'}
      repair: {$ref: '#/properties/repair'}
      repair_images: {$ref: '#/properties/repair_images'}
      repeats: {$ref: '#/properties/repeats'}
      rf: {$ref: '#/properties/rf'}
      sample: {$ref: '#/properties/sample'}
      seed: {$ref: '#/properties/seed'}
      shard_size: {$ref: '#/properties/shard_size'}
      size: {$ref: '#/properties/size'}
      study: {$ref: '#/properties/study'}
      svm: {$ref: '#/properties/svm'}
      thresholds: {$ref: '#/properties/thresholds'}
      tuning: {$ref: '#/properties/tuning'}
      unknown: {$ref: '#/properties/unknown'}
      verify: {$ref: '#/properties/verify'}
      weights: {$ref: '#/properties/weights'}
    required: [name]
    title: Dataset
    type: object
  Faults:
    additionalProperties: false
    properties:
      images: {default: 400, description: The most images that it uses., minimum: 1, type: integer}
      trials: {default: 10, description: Trials per fault., minimum: 0, type: integer}
    title: Faults
    type: object
  Floor:
    additionalProperties: false
    properties:
      accuracy: {description: The least balanced accuracy there., maximum: 1, minimum: 0, type: number}
      level: {description: Its level., maximum: 9, minimum: 1, type: integer}
      mode: {description: A mode that is tested., type: string}
    required: [mode, level, accuracy]
    title: Floor
    type: object
  Forest:
    additionalProperties: false
    properties:
      trees: {default: 100, description: The number of trees., minimum: 1, type: integer}
    title: Forest
    type: object
  Layout:
    additionalProperties: false
    properties:
      grid: {default: 2, description: Separation blocks per side., maximum: 8, minimum: 2, type: integer}
      masks:
        default:
        - [0, 0, 0.5, 1]
        - [0.5, 0, 1, 1]
        - [0, 0, 1, 0.5]
        - [0, 0.5, 1, 1]
        description: Occlusion blocks as top, left, bottom and right, in shares of the image.
        items:
          items: {maximum: 1, minimum: 0, type: number}
          maxItems: 4
          minItems: 4
          type: array
        minItems: 1
        type: array
    title: Layout
    type: object
  Local:
    additionalProperties: false
    properties:
      false_alarms:
        anyOf:
        - {exclusiveMaximum: 1, exclusiveMinimum: 0, type: number}
        - {type: 'null'}
        default: null
        description: The share of good parts that they may flag.
      pixels: {default: 160000, description: About the most pixels that they see of an image., maximum: 4194304,
        minimum: 1024, type: integer}
      use:
        anyOf:
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: Whether local models are candidates.
    title: Local
    type: object
  Machine:
    additionalProperties: false
    properties:
      cost: {default: 10, description: The cost of an error., exclusiveMinimum: 0, type: number}
      miss_cost: {default: 3, description: 'A missed positive, in false alarms.', exclusiveMinimum: 0, type: number}
    title: Machine
    type: object
  Models:
    additionalProperties: false
    description: The first trained model, any others, and how all of them are tested.
    properties:
      baseline:
        anyOf:
        - {type: string}
        - {$ref: '#/$defs/Trained'}
        - {type: 'null'}
        default: null
        description: The model in production, which the others are held against.
      bgr:
        anyOf:
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: Whether a network takes blue first.
      block_levels:
        default: [1]
        description: The levels at which blocks are tested.
        items: {maximum: 9, minimum: 1, type: integer}
        minItems: 1
        type: array
      classes:
        anyOf:
        - items: {type: string}
          type: array
        - {type: 'null'}
        default: null
        description: The order of its scores.
      crop:
        anyOf:
        - {maximum: 1, minimum: 0.1, type: number}
        - {type: 'null'}
        default: null
        description: The share of the resized image that it sees.
      device:
        default: auto
        description: Where networks run.
        enum: [auto, cpu, gpu]
        type: string
      interpolation:
        anyOf:
        - enum: [bicubic, bilinear, nearest, lanczos, box, hamming]
          type: string
        - {type: 'null'}
        default: null
        description: How its images are resized.
      mean:
        anyOf:
        - items: {type: number}
          maxItems: 3
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: What is subtracted from pixel / 255.
      others:
        default: []
        description: More models to test on the same pictures.
        items:
          anyOf:
          - {type: string}
          - {$ref: '#/$defs/Trained'}
        type: array
      path:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: FILE.onnx, FILE.py:FUNCTION, FILE.eyechart or hub:ORG/NAME.
      probe: {default: true, description: Whether a model fails if its answers vary by call or by batch., type: boolean}
      rectify: {default: false, description: Whether a rectifier is tuned., type: boolean}
      resize:
        anyOf:
        - items: {maximum: 8192, minimum: 16, type: integer}
          maxItems: 2
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: 'In place of `crop`: the shorter side before the crop, or both.'
      resize_blocks: {default: true, description: Whether blocks are enlarged to the working size., type: boolean}
      std:
        anyOf:
        - items: {exclusiveMinimum: 0, type: number}
          maxItems: 3
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: What the difference is then divided by.
      transform:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: FILE.py:NAME, its whole preprocessing of a PIL image.
    title: Models
    type: object
  OwnClassifier:
    additionalProperties: false
    properties:
      class: {description: Its public name., type: string}
      params:
        additionalProperties: true
        default: {}
        description: Its parameters.
        type: object
    required: [class]
    title: OwnClassifier
    type: object
  OwnDegradation:
    additionalProperties: false
    properties:
      levels:
        anyOf:
        - items: {type: number}
          maxItems: 9
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: What the function is given at level 2 and on, in place of the level.
      path: {description: 'FILE.py:FUNCTION.', type: string}
      unit:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: What its levels are measured in.
    required: [path]
    title: OwnDegradation
    type: object
  OwnFeature:
    additionalProperties: false
    properties:
      colour: {default: false, description: Whether a function takes RGB., type: boolean}
      device:
        anyOf:
        - enum: [auto, cpu, gpu]
          type: string
        - {type: 'null'}
        default: null
        description: Where a backbone runs, if not on `model.device`.
      mean:
        anyOf:
        - items: {type: number}
          maxItems: 3
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: What is subtracted from pixel / 255.
      path: {description: 'FILE.onnx, FILE.py:FUNCTION, or a backbone: hub:ORG/NAME or its folder.', type: string}
      std:
        anyOf:
        - items: {exclusiveMinimum: 0, type: number}
          maxItems: 3
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: What the difference is then divided by.
    required: [path]
    title: OwnFeature
    type: object
  Recipe:
    additionalProperties: false
    properties:
      classes: {default: 6, description: Texture classes., minimum: 2, type: integer}
      colour: {default: false, description: Whether textures are in colour., type: boolean}
      kind:
        description: What to generate.
        enum: [textures, markers]
        type: string
      markers: {default: 47, description: Valid Artcodes., minimum: 1, type: integer}
      others: {default: 116, description: Other drawings., minimum: 1, type: integer}
      per_class: {default: 24, description: Textures per class., minimum: 1, type: integer}
      size: {default: 256, description: The side in pixels., maximum: 4096, minimum: 32, type: integer}
    required: [kind]
    title: Recipe
    type: object
  Recommend:
    additionalProperties: false
    properties:
      classifiers:
        default: [lin]
        description: The classifiers to try on them.
        items: {type: string}
        type: array
      features:
        default: [scalespace+colour]
        description: Features besides the join of all.
        items: {type: string}
        type: array
    title: Recommend
    type: object
  Study:
    additionalProperties: false
    properties:
      analysis_runs: {default: 10, description: Runs for the analysis of changes., minimum: 1, type: integer}
      analysis_trees: {default: 30, description: The forest size to analyse., minimum: 1, type: integer}
      runs: {default: 5, description: Runs of cross-validation for the metrics., minimum: 1, type: integer}
      trees:
        default: [10, 30, 100]
        description: Forest sizes.
        items: {minimum: 1, type: integer}
        minItems: 1
        type: array
    title: Study
    type: object
  Trained:
    additionalProperties: false
    description: One trained model.
    properties:
      bgr:
        anyOf:
        - {type: boolean}
        - {type: 'null'}
        default: null
        description: Whether a network takes blue first.
      classes:
        anyOf:
        - items: {type: string}
          type: array
        - {type: 'null'}
        default: null
        description: The order of its scores.
      crop:
        anyOf:
        - {maximum: 1, minimum: 0.1, type: number}
        - {type: 'null'}
        default: null
        description: The share of the resized image that it sees.
      interpolation:
        anyOf:
        - enum: [bicubic, bilinear, nearest, lanczos, box, hamming]
          type: string
        - {type: 'null'}
        default: null
        description: How its images are resized.
      mean:
        anyOf:
        - items: {type: number}
          maxItems: 3
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: What is subtracted from pixel / 255.
      path:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: FILE.onnx, FILE.py:FUNCTION, FILE.eyechart or hub:ORG/NAME.
      resize:
        anyOf:
        - items: {maximum: 8192, minimum: 16, type: integer}
          maxItems: 2
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: 'In place of `crop`: the shorter side before the crop, or both.'
      std:
        anyOf:
        - items: {exclusiveMinimum: 0, type: number}
          maxItems: 3
          minItems: 1
          type: array
        - {type: 'null'}
        default: null
        description: What the difference is then divided by.
      transform:
        anyOf:
        - {type: string}
        - {type: 'null'}
        default: null
        description: FILE.py:NAME, its whole preprocessing of a PIL image.
    title: Trained
    type: object
  Tuning:
    additionalProperties: false
    properties:
      images: {default: 1000, description: The most images that they use., minimum: 1, type: integer}
      train_on_blocks: {default: false, description: Whether a classifier trained on blocks is tried., type: boolean}
    title: Tuning
    type: object
  Unknown:
    additionalProperties: false
    properties:
      share: {default: 0.05, description: The share of each class's genuine images that may be called unknown.,
        exclusiveMaximum: 0.5, exclusiveMinimum: 0, type: number}
    title: Unknown
    type: object
  Verify:
    additionalProperties: false
    properties:
      alpha: {default: 0.05, description: The level of the tests., exclusiveMaximum: 0.5, exclusiveMinimum: 0, type: number}
      blocks_show_class: {default: true, description: Whether parts of an image can show its class in this task.,
        type: boolean}
      groups: {default: 20, description: Negative groups in the paper's table., minimum: 1, type: integer}
    title: Verify
    type: object
$schema: https://json-schema.org/draft/2020-12/schema
additionalProperties: false
description: The settings of eyechart. config.yaml lists their defaults.
properties:
  adaptive:
    $ref: '#/$defs/Adaptive'
    default: {}
    description: Degradation-adaptive classification.
  block_levels:
    default: [1]
    description: The levels whose blocks vote.
    items: {maximum: 9, minimum: 1, type: integer}
    minItems: 1
    type: array
  blocks:
    $ref: '#/$defs/Layout'
    default: {}
    description: The blocks of an image.
  camera_order: {default: true, description: 'Whether modes act on the files, before the framing, and keep their
      grain.', type: boolean}
  check:
    $ref: '#/$defs/Check'
    default: {}
    description: What --check demands.
  class_depth:
    anyOf:
    - {maximum: 2, minimum: 1, type: integer}
    - {type: 'null'}
    default: null
    description: Which level of a folder's subfolders names the classes.
  classifiers:
    default: [lin]
    description: The classifiers to test.
    items: {type: string}
    type: array
  columns:
    $ref: '#/$defs/Columns'
    default: {}
    description: The columns of a sheet, where they have other names.
  command:
    default: []
    description: The words after `eyechart run`, from which the report makes its commands.
    items: {type: string}
    type: array
  conditions:
    default: {}
    description: Named combinations of steps, in the files' own units.
    patternProperties:
      ^[A-Za-z][A-Za-z0-9_-]*$:
        additionalProperties: {type: number}
        type: object
    type: object
  custom:
    $ref: '#/$defs/Custom'
    default: {}
    description: Parts of your own.
  datasets:
    anyOf:
    - items: {$ref: '#/$defs/Dataset'}
      minItems: 1
      type: array
    - {type: 'null'}
    default: null
    description: The data sets.
  defective:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: With `good`, the one class that all defects count as.
  distinct_pattern:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: Paths that match are never taken for look-alikes.
  faults:
    $ref: '#/$defs/Faults'
    default: {}
    description: The study of seeded faults.
  features:
    default: [lbp, ecm]
    description: The features to test.
    items: {type: string}
    type: array
  field:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: A folder or a sheet of pictures from production.
  folds: {default: 5, description: Cross-validation folds. Nesting needs three., maximum: 20, minimum: 3, type: integer}
  framing:
    anyOf:
    - enum: [resize, crop, centre]
      type: string
    - {type: 'null'}
    default: null
    description: How an image comes to the working size.
  frost:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: A folder with ImageNet-C's photographs of frost.
  good:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: The class of good parts. All others are defects.
  group_pattern:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: A regular expression that takes the group from the path.
  imagenet_c_framing:
    anyOf:
    - {type: boolean}
    - {type: 'null'}
    default: null
    description: Whether models of 224 px are framed as in ImageNet-C.
  intensity:
    anyOf:
    - items: {type: number}
      maxItems: 2
      minItems: 2
      type: array
    - {type: 'null'}
    default: null
    description: The values of black and white in images of over 8 bits.
  kylberg_names: {default: false, description: Whether file names give the class and the sample., type: boolean}
  levels:
    default: {}
    description: Other levels for a mode, in its own unit, from mild to severe.
    patternProperties:
      ^[A-Za-z][A-Za-z0-9_-]*$:
        items: {type: number}
        maxItems: 9
        minItems: 1
        type: array
    type: object
  local:
    $ref: '#/$defs/Local'
    default: {}
    description: The candidates that find small defects.
  look_alikes: {default: true, description: Whether images that look alike count as one source., type: boolean}
  model:
    $ref: '#/$defs/Models'
    default: {}
    description: Trained models to test.
  modes:
    default: [blur, noise, scale, motion, jpeg, dark, camera]
    description: The degradations to test.
    items: {type: string}
    type: array
  positive:
    anyOf:
    - {type: string}
    - {type: 'null'}
    default: null
    description: The positive one of two classes.
  recommend:
    $ref: '#/$defs/Recommend'
    default: {}
    description: More candidates for the recommended model.
  relations:
    default: [flip_horizontal, flip_vertical, quarter_turn, brightness, translation]
    description: The label-free relations.
    items: {type: string}
    type: array
  repair: {default: false, description: 'Whether the model is repaired, and then tested against the original.',
    type: boolean}
  repair_images: {default: 128, description: The most images that a repair uses., minimum: 24, type: integer}
  repeats: {default: 1, description: Repeats of the cross-validation., minimum: 1, type: integer}
  results: {default: 'results/{dataset}', description: 'The output folder; with several data sets it holds {dataset}.',
    type: string}
  rf:
    $ref: '#/$defs/Forest'
    default: {}
    description: The random forest.
  sample:
    anyOf:
    - {minimum: 1, type: integer}
    - {type: 'null'}
    default: null
    description: The size of a stratified subset.
  seed: {default: 0, description: The seed of all that is random., exclusiveMaximum: 4294967296, minimum: 0, type: integer}
  shard_size: {default: 500, description: 'Images per job that degrades, extracts or asks a model.', minimum: 1,
    type: integer}
  size:
    anyOf:
    - {maximum: 2048, minimum: 16, type: integer}
    - items: {maximum: 2048, minimum: 16, type: integer}
      type: array
    - {type: 'null'}
    default: null
    description: The working size in pixels, as one side or as height and width.
  study:
    $ref: '#/$defs/Study'
    default: {}
    description: Study 2 of Xu et al.
  svm:
    $ref: '#/$defs/Machine'
    default: {}
    description: The support vector machine.
  thresholds:
    default:
    - [0.2, 0.2]
    - [0.15, 0.3]
    description: Fixed [t1, t2].
    items:
      items: {minimum: 0, type: number}
      maxItems: 2
      minItems: 2
      type: array
    minItems: 1
    type: array
  tuning:
    $ref: '#/$defs/Tuning'
    default: {}
    description: The inner folds.
  unknown:
    $ref: '#/$defs/Unknown'
    default: {}
    description: When the shipped model calls a picture unknown.
  verify:
    $ref: '#/$defs/Verify'
    default: {}
    description: The verdicts.
  weights:
    $ref: '#/$defs/BlockWeights'
    default: {}
    description: The weight of one block in rho.
title: Config
type: object
