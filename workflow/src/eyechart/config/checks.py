"""What the schema cannot say: valid names, and settings that must agree."""

from collections.abc import Collection, Iterable

from eyechart.classify import CLASSIFIERS
from eyechart.config.files import Config
from eyechart.degrade.ladder import MODES
from eyechart.degrade.relations import RELATIONS
from eyechart.degrade.shards import RELATED
from eyechart.errors import InputError, nearest
from eyechart.features import FEATURES

SOURCES = ("path", "download", "generate")
RESERVED = ("model", "recommended", RELATED)
SMALLEST_BLOCK = 4
_GENERATED = {"textures": {"classes", "per_class", "colour"}, "markers": {"markers", "others"}}


def check_settings(settings: Config) -> None:
    _check_source(settings)
    _check_names(settings)
    _check_blocks(settings)
    if bool(settings["features"]) != bool(settings["classifiers"]):
        raise InputError("features and classifiers: name at least one of each")
    if not settings["features"] and not settings["model"]["path"]:
        raise InputError("there is nothing to test: name features and classifiers, or a model")
    for floor in settings["check"]["floors"]:
        _known("check.floors", "tested mode", [floor["mode"]], settings["modes"])
    for options in settings["custom"]["classifiers"].values():
        from eyechart.classify.sklearn_names import sklearn_classifier  # Slow to import, and rarely needed.

        sklearn_classifier(options["class"], options.get("params", {}))


def _check_source(settings: Config) -> None:
    if sum(bool(settings[source]) for source in SOURCES) != 1:
        raise InputError(f"the data set {settings['name']} needs exactly one of {', '.join(SOURCES)}")
    recipe = settings["generate"]
    if recipe and (foreign := set(recipe) - {"kind", "size"} - _GENERATED[recipe["kind"]]):
        raise InputError(f"generate: {recipe['kind']} take no {', '.join(sorted(foreign))}")


def _check_names(settings: Config) -> None:
    custom, recommend = settings["custom"], settings["recommend"]
    for kind, built_in in {"features": FEATURES, "degradations": MODES, "classifiers": CLASSIFIERS}.items():
        if taken := [name for name in custom[kind] if name in (*built_in, *RESERVED)]:
            raise InputError(f"custom.{kind}: the name {taken[0]} is taken")
    features, classifiers = [*FEATURES, *custom["features"]], [*CLASSIFIERS, *custom["classifiers"]]
    for place, layer in (("", settings), ("recommend.", recommend)):
        parts = [part for name in layer["features"] for part in name.split("+")]
        _known(f"{place}features", "feature", parts, features)
        _known(f"{place}classifiers", "classifier", layer["classifiers"], classifiers)
    _known("modes", "mode", settings["modes"], [*MODES, *custom["degradations"]])
    _known("relations", "relation", settings["relations"], RELATIONS)


def _known(place: str, noun: str, names: Iterable[str], valid: Collection[str]) -> None:
    for name in names:
        if name not in valid:
            raise InputError(f"{place}: there is no {noun} {name!r}. {nearest(name, valid)}")


def _check_blocks(settings: Config) -> None:
    (height, width), blocks = settings["size"], settings["blocks"]
    for top, left, bottom, right in [(0, 0, 1 / blocks["grid"], 1 / blocks["grid"]), *blocks["masks"]]:
        if min((bottom - top) * height, (right - left) * width) < SMALLEST_BLOCK:
            raise InputError(
                f"blocks: the block {[top, left, bottom, right]} (top, left, bottom, right) "
                f"has a side of under {SMALLEST_BLOCK} px"
            )
    if not any(settings["weights"].values()):
        raise InputError("weights: at least one must be above 0")
    for t1, t2 in settings["thresholds"]:
        if t1 > t2:
            raise InputError(f"thresholds: t1 may not exceed t2, as in [{t1}, {t2}]")
