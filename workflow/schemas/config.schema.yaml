$schema: https://json-schema.org/draft/2020-12/schema
description: The settings of eyechart. Their defaults are in config.yaml.
type: object
additionalProperties: false

$defs:
  count: &count {type: integer, minimum: 1}
  share: &share {type: number, minimum: 0, maximum: 1}
  level: &level {type: integer, minimum: 1, maximum: 9}
  names: &names {type: array, items: {type: string}, uniqueItems: true}
  levels: &levels {type: array, items: *level, minItems: 1, uniqueItems: true}
  counts: &counts {type: array, items: *count, minItems: 1, uniqueItems: true}
  mean: &mean {type: [array, "null"], items: {type: number}, minItems: 1, maxItems: 3}
  std: &std {type: [array, "null"], items: {type: number, exclusiveMinimum: 0}, minItems: 1, maxItems: 3}
  group: &group {type: object, additionalProperties: false}
  parts: &parts {type: object, propertyNames: {pattern: "^[A-Za-z][A-Za-z0-9_-]*$"}}

properties:
  datasets:
    description: The data sets. Each may also hold any other setting, for itself alone.
    type: array
    minItems: 1
    items:
      type: object
      required: [name]
      properties:
        name: {description: The name of its results folder., type: string, pattern: "^\\w[\\w.-]*$"}
        path: {description: A folder with a subfolder per class or a CSV sheet., type: string, minLength: 1}
        download: {description: A public data set., type: string, enum: [kylberg, kylberg6, kth-tips]}
        mirror: {description: Another address for the download's archives., type: string}
        per_class: {description: The images per class that the mirror holds., <<: *count}
        generate:
          description: Seeded, generated images.
          <<: *group
          required: [kind]
          properties:
            kind: {description: What to generate., type: string, enum: [textures, markers]}
            size: {description: The side in pixels., type: integer, minimum: 32, maximum: 4096}
            classes: {description: Texture classes., type: integer, minimum: 2}
            per_class: {description: Textures per class., <<: *count}
            colour: {description: Whether textures are in colour., type: boolean}
            markers: {description: Valid Artcodes., <<: *count}
            others: {description: Other drawings., <<: *count}
  results: {description: "The output folder; with several data sets it holds {dataset}.", type: string}
  seed: {description: The seed of all that is random., type: integer, minimum: 0, maximum: 4294967295}
  sample: {description: The size of a stratified subset., type: [integer, "null"], minimum: 1}
  kylberg_names: {description: Whether file names give the class and the sample., type: boolean}
  positive: {description: The positive one of two classes., type: [string, "null"]}
  framing: {description: How an image comes to the working size., type: string, enum: [resize, crop]}
  size:
    description: The working size in pixels, as one side or as height and width.
    type: array
    items: {type: integer, minimum: 16, maximum: 2048}
    minItems: 1
    maxItems: 2
  shard_size: {description: Images per degrading or extracting job., <<: *count}
  modes: {description: The degradations to test., <<: *names}
  features: {description: The features to test., <<: *names}
  classifiers: {description: The classifiers to test., <<: *names}
  folds: {description: Cross-validation folds. Nesting needs three., type: integer, minimum: 3, maximum: 20}
  repeats: {description: Repeats of the cross-validation., <<: *count}
  rf:
    description: The random forest.
    <<: *group
    properties:
      trees: {description: Its size., <<: *count}
  svm:
    description: The support vector machine.
    <<: *group
    properties:
      cost: {description: The cost of an error., type: number, exclusiveMinimum: 0}
      miss_cost: {description: A missed positive in false alarms., type: number, exclusiveMinimum: 0}
  model:
    description: A trained model to test.
    <<: *group
    properties:
      path: {description: "FILE.onnx or FILE.py:FUNCTION.", type: [string, "null"]}
      classes: {description: The order of its scores., <<: *names, type: [array, "null"]}
      mean: {description: Subtracted from pixel / 255., <<: *mean}
      std: {description: Then divided by., <<: *std}
      block_levels: {description: The levels at which its blocks are tested., <<: *levels}
      resize_blocks: {description: Whether blocks are enlarged to the working size., type: boolean}
  blocks:
    description: The blocks of an image.
    <<: *group
    properties:
      grid: {description: Separation blocks per side., type: integer, minimum: 2, maximum: 8}
      masks:
        description: Occlusion blocks as top, left, bottom and right, in shares of the image.
        type: array
        items: {type: array, items: *share, minItems: 4, maxItems: 4}
        minItems: 1
  block_levels: {description: The levels whose blocks vote., <<: *levels}
  weights:
    description: The weight of one block in rho.
    <<: *group
    properties:
      separation: {description: Of a separation block., type: number, minimum: 0}
      occlusion: {description: Of an occlusion block., type: number, minimum: 0}
  thresholds:
    description: The fixed pairs of t1 and t2.
    type: array
    items: {type: array, items: {type: number, minimum: 0}, minItems: 2, maxItems: 2}
    minItems: 1
    uniqueItems: true
  study:
    description: Study 2 of Xu et al.
    <<: *group
    properties:
      runs: {description: Runs of cross-validation for the metrics., <<: *count}
      analysis_runs: {description: Runs for the analysis of changes., <<: *count}
      trees: {description: Forest sizes., <<: *counts}
      analysis_trees: {description: The forest size to analyse., <<: *count}
  adaptive:
    description: Degradation-adaptive classification.
    <<: *group
    properties:
      bins: {description: The grid of C., <<: *counts}
      overlaps: {description: The grid of d., type: array, items: {type: number, minimum: 0}, minItems: 1}
      level_counts: {description: Numbers of levels to repeat the experiment on., <<: *levels}
      candidates:
        description: The settings that inner folds choose from.
        type: array
        uniqueItems: true
        items:
          <<: *group
          required: [binning, bins, overlap]
          properties:
            binning: {description: Bins of equal width or count., type: string, enum: [width, count]}
            bins: {description: C., <<: *count}
            overlap: {description: d., type: number, minimum: 0}
  tuning:
    description: The inner folds.
    <<: *group
    properties:
      images: {description: The most images that they use., <<: *count}
      train_on_blocks: {description: Whether a classifier trained on blocks is tried., type: boolean}
  recommend:
    description: More candidates for the recommended model.
    <<: *group
    properties:
      features: {description: Features besides the join of all., <<: *names}
      classifiers: {description: The classifiers to try on them., <<: *names}
  verify:
    description: The verdicts.
    <<: *group
    properties:
      alpha: {description: The level of the tests., type: number, exclusiveMinimum: 0, exclusiveMaximum: 0.5}
      groups: {description: Negative groups in the paper's table., <<: *count}
  relations: {description: The label-free relations., <<: *names}
  faults:
    description: The study of seeded faults.
    <<: *group
    properties:
      trials: {description: Trials per fault., type: integer, minimum: 0}
      images: {description: The most images that it uses., <<: *count}
  check:
    description: What --check demands.
    <<: *group
    properties:
      auc: {description: The least effect of separation and occlusion., <<: *share}
      floors:
        description: The least accuracies.
        type: array
        items:
          <<: *group
          required: [mode, level, accuracy]
          properties:
            mode: {description: A mode that is tested., type: string}
            level: {description: Its level., <<: *level}
            accuracy: {description: The floor as a fraction., <<: *share}
      violation_rate: {description: The most that a label-free relation may fail., <<: *share, type: [number, "null"]}
  custom:
    description: Parts of your own.
    <<: *group
    properties:
      features:
        description: Features by name.
        <<: *parts
        additionalProperties:
          <<: *group
          required: [path]
          properties:
            path: {description: "FILE.onnx or FILE.py:FUNCTION.", type: string}
            colour: {description: Whether a function takes RGB., type: boolean}
            mean: {description: Subtracted from a network's pixel / 255., <<: *mean}
            std: {description: Then divided by., <<: *std}
      degradations:
        description: "Degradations by name, each FILE.py:FUNCTION."
        <<: *parts
        additionalProperties: {type: string}
      classifiers:
        description: Classifiers of scikit-learn by name.
        <<: *parts
        additionalProperties:
          <<: *group
          required: [class]
          properties:
            class: {description: Its public name., type: string}
            params: {description: Its parameters., type: object}
