"""This turns the options of `eyechart run` into a config."""

from pathlib import Path

from eyechart.data.listing import dataset_name
from eyechart.settings.files import Layer, find_config, read_config
from eyechart.settings.layers import merged, prepared

_SOURCE_KEYS = ("path", "download", "mirror", "per_class", "generate")


def configure(data: Path | None, config_name: str | None, flags: Layer) -> Layer:
    """Read the config file, put DATA in place of its images, and lay the command's options on top."""
    config: Layer = {}
    if config_name:
        file = find_config(config_name)
        config = prepared(read_config(file), file.parent, config_name)
    options, datasets = prepared(flags, Path(), "the options"), config.get("datasets") or []
    if data:
        (lone,) = datasets if len(datasets) == 1 else [{}]
        settings = {key: value for key, value in lone.items() if key not in _SOURCE_KEYS}
        datasets = [settings | {"name": dataset_name(data), "path": str(data.resolve())}]
    if datasets:
        config["datasets"] = [merged(dataset, options) for dataset in datasets]
    else:
        config = merged(config, options)
    return config | {"results": "." if len(datasets) == 1 else "{dataset}"}


def as_words(data: Path | None, options: Layer) -> list[str]:
    """Write the data and the options as they were typed."""
    words = [str(data)] if data else []
    for name, given in options.items():
        for value in given if isinstance(given, list) else [given] * (given is not None):
            words += [f"--{name}"] if value is True else [f"--{name}", str(value)]
    return words
