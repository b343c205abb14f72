"""Every setting, with its type, its limits and its default. The checks and the schema come from here.

config.yaml lists the same defaults for people, and a test keeps the two in step.
"""

from typing import Annotated, Any, Literal, Self

from pydantic import (
    AfterValidator,
    BeforeValidator,
    Field,
    NonNegativeFloat,
    PositiveFloat,
    model_serializer,
    model_validator,
)

from eyechart.core.blocks import Blocks
from eyechart.core.predictions import CLEAN, FIELD
from eyechart.settings.values import (
    WHOLE,
    Count,
    Distinct,
    Label,
    Level,
    Maybe,
    Named,
    Parameters,
    Pattern,
    Section,
    Several,
    Share,
    Text,
    listed,
    or_its_path,
    rising,
    setting,
)

LEAST_REPAIR_IMAGES = 24

Framing = Literal["resize", "crop", "centre"]
Interpolation = Literal["bicubic", "bilinear", "nearest", "lanczos", "box", "hamming"]
Side = Annotated[int, Field(ge=16, le=2048), WHOLE]
Size = Annotated[
    list[Side],
    Field(min_length=1, max_length=2),
    BeforeValidator(listed, json_schema_input_type=Side | list[Side]),
    AfterValidator(lambda size: (size * 2)[:2]),
]
Resized = Annotated[Several[Annotated[int, Field(ge=16, le=8192), WHOLE]], Field(min_length=1, max_length=2)]
Device = Literal["auto", "cpu", "gpu"]
KeptShare = Annotated[float, Field(ge=0.1, le=1)]
Mean = Annotated[Several[float], Field(min_length=1, max_length=3)]
Std = Annotated[Several[PositiveFloat], Field(min_length=1, max_length=3)]
Levels = Annotated[Distinct[Level], Field(min_length=1)]
Counts = Annotated[Distinct[Count], Field(min_length=1)]
Strengths = Annotated[Several[float], Field(min_length=1, max_length=9)]
Intensity = Annotated[Several[float], Field(min_length=2, max_length=2), AfterValidator(rising)]
Box = Annotated[Several[Share], Field(min_length=4, max_length=4)]
Thresholds = Annotated[Several[NonNegativeFloat], Field(min_length=2, max_length=2)]


class Columns(Section):
    path: Maybe[Text] = setting(None, "The column of the files.")
    label: Maybe[Text] = setting(None, "The column of the classes, or `none`.")
    group: Maybe[Text] = setting(None, "The column of the groups, or `none`.")
    split: Maybe[Text] = setting(None, "The column of the split, or `none`.")
    mask: Maybe[Text] = setting(None, "The column of the masks, or `none`.")

    @property
    def named(self) -> dict[str, str]:
        return self.model_dump(exclude_none=True)


class Forest(Section):
    trees: Count = setting(100, "The number of trees.")


class Machine(Section):
    cost: PositiveFloat = setting(10, "The cost of an error.")
    miss_cost: PositiveFloat = setting(3, "A missed positive, in false alarms.")


class Trained(Section):
    """One trained model."""

    path: Maybe[Text] = setting(None, "FILE.onnx, FILE.py:FUNCTION, FILE.eyechart or hub:ORG/NAME.")
    classes: Maybe[Several[Label]] = setting(None, "The order of its scores.")
    mean: Maybe[Mean] = setting(None, "What is subtracted from pixel / 255.")
    std: Maybe[Std] = setting(None, "What the difference is then divided by.")
    bgr: Maybe[bool] = setting(None, "Whether a network takes blue first.")
    crop: Maybe[KeptShare] = setting(None, "The share of the resized image that it sees.")
    resize: Maybe[Resized] = setting(None, "In place of `crop`: the shorter side before the crop, or both.")
    interpolation: Maybe[Interpolation] = setting(None, "How its images are resized.")
    transform: Maybe[Text] = setting(None, "FILE.py:NAME, its whole preprocessing of a PIL image.")


Another = Annotated[Trained, or_its_path(Trained)]


class Models(Trained):
    """The first trained model, any others, and how all of them are tested."""

    others: Several[Another] = setting([], "More models to test on the same pictures.")
    baseline: Maybe[Another] = setting(None, "The model in production, which the others are held against.")
    block_levels: Levels = setting([1], "The levels at which blocks are tested.")
    resize_blocks: bool = setting(True, "Whether blocks are enlarged to the working size.")
    rectify: bool = setting(False, "Whether a rectifier is tuned.")
    probe: bool = setting(True, "Whether a model fails if its answers vary by call or by batch.")
    device: Device = setting("auto", "Where networks run.")


class Layout(Section):
    grid: Annotated[int, Field(ge=2, le=8), WHOLE] = setting(2, "Separation blocks per side.")
    masks: Several[Box] = setting(
        [[0, 0, 0.5, 1], [0.5, 0, 1, 1], [0, 0, 1, 0.5], [0, 0.5, 1, 1]],
        "Occlusion blocks as top, left, bottom and right, in shares of the image.",
        min_length=1,
    )


class BlockWeights(Section):
    separation: NonNegativeFloat = setting(0.1, "The weight of a separation block.")
    occlusion: NonNegativeFloat = setting(0.15, "The weight of an occlusion block.")


class Study(Section):
    runs: Count = setting(5, "Runs of cross-validation for the metrics.")
    analysis_runs: Count = setting(10, "Runs for the analysis of changes.")
    trees: Counts = setting([10, 30, 100], "Forest sizes.")
    analysis_trees: Count = setting(30, "The forest size to analyse.")


class Bins(Section):
    binning: Literal["width", "count"] = setting(..., "Bins of equal width or count.")
    bins: Count = setting(..., "The number of bins, C.")
    overlap: NonNegativeFloat = setting(..., "The overlap of bins, d.")


class Adaptive(Section):
    bins: Counts = setting(list(range(1, 34, 4)), "The grid of C.")
    overlaps: Several[NonNegativeFloat] = setting([0, 0.02, 0.04, 0.06, 0.08], "The grid of d.", min_length=1)
    level_counts: Levels = setting([1, 3, 5, 7, 9], "Numbers of levels to repeat the experiment on.")
    candidates: Distinct[Bins] = setting(
        [
            {"binning": "count", "bins": 4, "overlap": 0.5},
            {"binning": "count", "bins": 9, "overlap": 1},
            {"binning": "width", "bins": 5, "overlap": 0.08},
            {"binning": "width", "bins": 13, "overlap": 0.08},
        ],
        "The settings that inner folds choose from.",
    )


class Tuning(Section):
    images: Count = setting(1000, "The most images that they use.")
    train_on_blocks: bool = setting(False, "Whether a classifier trained on blocks is tried.")


class Recommend(Section):
    features: Distinct[Text] = setting(["scalespace+colour"], "Features besides the join of all.")
    classifiers: Distinct[Text] = setting(["lin"], "The classifiers to try on them.")


class Local(Section):
    use: Maybe[bool] = setting(None, "Whether local models are candidates.")
    pixels: Annotated[int, Field(ge=32**2, le=2048**2), WHOLE] = setting(
        160_000, "About the most pixels that they see of an image."
    )
    false_alarms: Maybe[Annotated[float, Field(gt=0, lt=1)]] = setting(
        None, "The share of good parts that they may flag."
    )


class Unknown(Section):
    share: float = setting(
        0.05, "The share of each class's genuine images that may be called unknown.", gt=0, lt=0.5
    )


class Verify(Section):
    alpha: float = setting(0.05, "The level of the tests.", gt=0, lt=0.5)
    groups: Count = setting(20, "Negative groups in the paper's table.")
    blocks_show_class: bool = setting(True, "Whether parts of an image can show its class in this task.")


class Faults(Section):
    trials: Annotated[int, Field(ge=0), WHOLE] = setting(10, "Trials per fault.")
    images: Count = setting(400, "The most images that it uses.")


class Floor(Section):
    mode: Text = setting(..., "A mode that is tested.")
    level: Level = setting(..., "Its level.")
    accuracy: Share = setting(..., "The least balanced accuracy there.")


class Check(Section):
    level: Level = setting(3, "The last level of each mode that a pass covers.")
    accuracy: Maybe[Share] = setting(0.8, "The least balanced accuracy on clean images.")
    loss: Maybe[Share] = setting(0.13, "The most balanced accuracy that a covered level may cost.")
    missed: Maybe[Share] = setting(0.2, "With `good`, the most defects that may pass as good.")
    false_alarms: Maybe[Share] = setting(0.2, "With `good`, the most good parts that may be flagged.")
    verdicts: bool = setting(False, "Whether a violated verdict on blocks fails the check.")
    auc: Maybe[Share] = setting(None, "The least effect of separation and occlusion.")
    floors: Several[Floor] = setting([], "The least balanced accuracies at single levels.")
    violation_rate: Maybe[Share] = setting(None, "The most that a label-free relation may fail.")


class OwnFeature(Section):
    path: Text = setting(..., "FILE.onnx, FILE.py:FUNCTION, or a backbone: hub:ORG/NAME or its folder.")
    colour: bool = setting(False, "Whether a function takes RGB.")
    device: Maybe[Device] = setting(None, "Where a backbone runs, if not on `model.device`.")
    mean: Maybe[Mean] = setting(None, "What is subtracted from pixel / 255.")
    std: Maybe[Std] = setting(None, "What the difference is then divided by.")


class OwnDegradation(Section):
    path: Text = setting(..., "FILE.py:FUNCTION.")
    unit: Maybe[Text] = setting(None, "What its levels are measured in.")
    levels: Maybe[Strengths] = setting(
        None, "What the function is given at level 2 and on, in place of the level."
    )


class OwnClassifier(Section):
    name: Text = setting(..., "Its public name.", alias="class")
    params: Parameters = setting({}, "Its parameters.")


class Custom(Section):
    features: Named[OwnFeature] = setting({}, "Features by name.")
    degradations: Named[Annotated[OwnDegradation, or_its_path(OwnDegradation)]] = setting(
        {}, "Degradations by name."
    )
    classifiers: Named[OwnClassifier] = setting({}, "Classifiers of scikit-learn by name.")

    @property
    def own_features(self) -> dict[str, dict[str, Any]]:
        """The user's features in the form that `eyechart.model.load` takes."""
        return {name: feature.model_dump() for name, feature in self.features.items()}


class Settings(Section):
    """How one data set is tested."""

    seed: Annotated[int, Field(ge=0, lt=2**32), WHOLE] = setting(0, "The seed of all that is random.")
    sample: Maybe[Count] = setting(None, "The size of a stratified subset.")
    kylberg_names: bool = setting(False, "Whether file names give the class and the sample.")
    columns: Columns = setting({}, "The columns of a sheet, where they have other names.")
    class_depth: Maybe[Annotated[int, Field(ge=1, le=2), WHOLE]] = setting(
        None, "Which level of a folder's subfolders names the classes."
    )
    intensity: Maybe[Intensity] = setting(None, "The values of black and white in images of over 8 bits.")
    look_alikes: bool = setting(True, "Whether images that look alike count as one source.")
    group_pattern: Maybe[Pattern] = setting(None, "A regular expression that takes the group from the path.")
    distinct_pattern: Maybe[Pattern] = setting(None, "Paths that match are never taken for look-alikes.")
    positive: Maybe[Label] = setting(None, "The positive one of two classes.")
    good: Maybe[Label] = setting(None, "The class of good parts. All others are defects.")
    defective: Maybe[Label] = setting(None, "With `good`, the one class that all defects count as.")
    framing: Maybe[Framing] = setting(None, "How an image comes to the working size.")
    size: Maybe[Size] = setting(None, "The working size in pixels, as one side or as height and width.")
    shard_size: Count = setting(500, "Images per job that degrades, extracts or asks a model.")
    modes: Distinct[Text] = setting(
        ["blur", "noise", "scale", "motion", "jpeg", "dark", "camera"], "The degradations to test."
    )
    levels: Named[Strengths] = setting({}, "Other levels for a mode, in its own unit, from mild to severe.")
    conditions: Named[dict[str, float]] = setting({}, "Named combinations of steps, in the files' own units.")
    field: Maybe[Text] = setting(None, "A folder or a sheet of pictures from production.")
    camera_order: bool = setting(
        True, "Whether modes act on the files, before the framing, and keep their grain."
    )
    frost: Maybe[Text] = setting(None, "A folder with ImageNet-C's photographs of frost.")
    imagenet_c_framing: Maybe[bool] = setting(None, "Whether models of 224 px are framed as in ImageNet-C.")
    features: Distinct[Text] = setting(["lbp", "ecm"], "The features to test.")
    classifiers: Distinct[Text] = setting(["lin"], "The classifiers to test.")
    folds: Annotated[int, Field(ge=3, le=20), WHOLE] = setting(
        5, "Cross-validation folds. Nesting needs three."
    )
    repeats: Count = setting(1, "Repeats of the cross-validation.")
    rf: Forest = setting({}, "The random forest.")
    svm: Machine = setting({}, "The support vector machine.")
    model: Models = setting({}, "Trained models to test.")
    repair: bool = setting(False, "Whether the model is repaired, and then tested against the original.")
    repair_images: Annotated[int, Field(ge=LEAST_REPAIR_IMAGES), WHOLE] = setting(
        128, "The most images that a repair uses."
    )
    blocks: Layout = setting({}, "The blocks of an image.")
    block_levels: Levels = setting([1], "The levels whose blocks vote.")
    weights: BlockWeights = setting({}, "The weight of one block in rho.")
    thresholds: Distinct[Thresholds] = setting([[0.2, 0.2], [0.15, 0.3]], "Fixed [t1, t2].", min_length=1)
    study: Study = setting({}, "Study 2 of Xu et al.")
    adaptive: Adaptive = setting({}, "Degradation-adaptive classification.")
    tuning: Tuning = setting({}, "The inner folds.")
    recommend: Recommend = setting({}, "More candidates for the recommended model.")
    local: Local = setting({}, "The candidates that find small defects.")
    unknown: Unknown = setting({}, "When the shipped model calls a picture unknown.")
    verify: Verify = setting({}, "The verdicts.")
    relations: Distinct[Text] = setting(
        ["flip_horizontal", "flip_vertical", "quarter_turn", "brightness", "translation"],
        "The label-free relations.",
    )
    faults: Faults = setting({}, "The study of seeded faults.")
    check: Check = setting({}, "What --check demands.")
    custom: Custom = setting({}, "Parts of your own.")
    command: list[str] = setting(
        [], "The words after `eyechart run`, from which the report makes its commands."
    )

    @property
    def block_layout(self) -> Blocks:
        return Blocks(self.blocks.grid, self.blocks.masks)

    @property
    def degraded_modes(self) -> list[str]:
        return [mode for mode in self.modes if mode != CLEAN]

    @property
    def condition_modes(self) -> list[str]:
        """The user's conditions, and the field."""
        field = set() if FIELD in self.custom.degradations else {FIELD}
        return [mode for mode in self.modes if mode in {*self.conditions, *field}]

    @property
    def graded_modes(self) -> list[str]:
        """The modes that grow worse level by level, which a condition does not."""
        return [mode for mode in self.degraded_modes if mode not in self.condition_modes]


class Recipe(Section):
    kind: Literal["textures", "markers"] = setting(..., "What to generate.")
    size: Annotated[int, Field(ge=32, le=4096), WHOLE] = setting(256, "The side in pixels.")
    classes: Annotated[int, Field(ge=2), WHOLE] = setting(6, "Texture classes.")
    per_class: Count = setting(24, "Textures per class.")
    colour: bool = setting(False, "Whether textures are in colour.")
    markers: Count = setting(47, "Valid Artcodes.")
    others: Count = setting(116, "Other drawings.")

    @model_validator(mode="after")
    def _one_kind(self) -> Self:
        if foreign := self.model_fields_set - {"kind", *self.arguments}:
            raise ValueError(f"{self.kind} take no {', '.join(sorted(foreign))}")
        return self

    @property
    def arguments(self) -> dict[str, Any]:
        by_kind = {"textures": ("classes", "per_class", "colour"), "markers": ("markers", "others")}
        return {name: getattr(self, name) for name in ("size", *by_kind[self.kind])}

    @model_serializer
    def _own_kind_alone(self) -> dict[str, Any]:
        return {"kind": self.kind, **self.arguments}

    @property
    def images(self) -> int:
        return self.classes * self.per_class if self.kind == "textures" else self.markers + self.others


class Dataset(Settings):
    """A data set, which may hold any other setting for itself alone."""

    name: Text = setting(..., "The name of its results folder.", pattern=r"^\w[\w.-]*$")
    path: Maybe[Text] = setting(None, "A folder with a subfolder per class, or a CSV sheet.")
    download: Maybe[Literal["kylberg", "kylberg6", "kth-tips"]] = setting(None, "A public data set.")
    mirror: Maybe[Text] = setting(None, "Another address for the download's archives.")
    per_class: Maybe[Count] = setting(None, "The images per class that the mirror holds.")
    generate: Maybe[Recipe] = setting(None, "Seeded, generated images.")


class Config(Settings):
    """The settings of eyechart. config.yaml lists their defaults."""

    datasets: Maybe[Annotated[Several[Dataset], Field(min_length=1)]] = setting(None, "The data sets.")
    results: Text = setting(
        "results/{dataset}", "The output folder; with several data sets it holds {dataset}."
    )
