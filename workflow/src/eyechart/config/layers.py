"""From the defaults and the user's config to the full settings of each data set."""

import copy
from pathlib import Path

from eyechart.config.checks import SOURCES, check_settings
from eyechart.config.files import ROOT, Config, find_config, read_config
from eyechart.config.schema import validated
from eyechart.data.entries import composed
from eyechart.errors import InputError
from eyechart.parts.spec import locate, split_spec


def prepared(config: Config, base: Path, origin: str) -> Config:
    """A user's config, validated, with the paths in it made absolute from `base`."""
    try:
        config = validated(config)
        for layer in (config, *config.get("datasets", ())):
            _locate_files(layer, base)
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
    return config


def merged(*layers: Config) -> Config:
    """Later layers win. Mappings merge, and lists are replaced."""
    result: Config = {}
    for key, value in (item for layer in layers for item in layer.items()):
        both = isinstance(value, dict) and isinstance(result.get(key), dict)
        result[key] = merged(result[key], value) if both else copy.deepcopy(value)
    return result


def resolve(config: Config, origin: str) -> list[Config]:
    """The settings of each data set, from a `prepared` config."""
    defaults = prepared(read_config(ROOT / "config.yaml"), ROOT, "config.yaml")
    demos, shared = defaults.pop("datasets"), {key: config[key] for key in config if key != "datasets"}
    if "datasets" in config:
        layers = [(defaults, merged(shared, dataset)) for dataset in config["datasets"]]
    else:
        layers = [(merged(defaults, demo), shared) for demo in demos]
    try:
        datasets = [_settings(default, named) for default, named in layers]
        if len({each["results"].replace("{dataset}", each["name"]) for each in datasets}) < len(datasets):
            raise InputError("each data set needs a name of its own, and `results` must hold {dataset}")
    except InputError as error:
        raise InputError(f"{origin}: {error}") from None
    return datasets


def custom_features(name: str) -> Config:
    """The user's own features, wherever a config file defines them."""
    file = find_config(name)
    config = prepared(read_config(file), file.parent, name)
    return merged(
        *(layer.get("custom", {}).get("features", {}) for layer in (config, *config.get("datasets", ())))
    )


def _settings(defaults: Config, named: Config) -> Config:
    settings = merged(dict.fromkeys(SOURCES), defaults, named)
    if settings["model"]["path"] and not (named.get("features") or named.get("classifiers")):
        settings["features"] = settings["classifiers"] = []
    if not settings["features"] or ("features" in named and "features" not in named.get("recommend", {})):
        settings["recommend"]["features"] = []
    settings["modes"] = list(dict.fromkeys(["clean", *settings["modes"]]))
    settings["size"] = _size(settings, "size" in named)
    if settings["positive"] is not None:
        settings["positive"] = composed(settings["positive"])
    check_settings(settings)
    return settings


def _size(settings: Config, named: bool) -> list[int]:
    """[height, width], which a network of fixed size decides."""
    size, model = (settings["size"] * 2)[:2], settings["model"]
    if not model["path"] or split_spec(model["path"])[1]:
        return size
    from eyechart.parts.network import Network  # Slow to import, and most runs have no network.

    fixed = list(Network(model["path"], model["mean"], model["std"]).size or size)
    if named and fixed != size:
        raise InputError(
            f"{model['path']} takes {fixed[0]} x {fixed[1]} px, but size is {size[0]} x {size[1]}"
        )
    return fixed


def _locate_files(layer: Config, base: Path) -> None:
    if "path" in layer:
        layer["path"] = str(base.absolute() / Path(layer["path"]).expanduser())
    custom = layer.get("custom", {})
    for part in (layer.get("model", {}), *custom.get("features", {}).values()):
        if part.get("path"):
            part["path"] = locate(part["path"], base)
    for name, spec in custom.get("degradations", {}).items():
        custom["degradations"][name] = locate(spec, base)
