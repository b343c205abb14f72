"""Reading config files."""

from collections import Counter
from collections.abc import Iterable
from contextlib import suppress
from datetime import date
from pathlib import Path
from typing import Any

import yaml

from eyechart.core.home import PRESETS
from eyechart.errors import InputError, nearest
from eyechart.io.filetypes import read_text

Layer = dict[str, Any]  # Some settings, as one file or command gives them.

MAX_BYTES = 2**20


class _TextLoader(yaml.BaseLoader):
    """A loader that leaves every value as text, so that the class 01 does not become the number 1."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> Any:
        counts = Counter(str(key.value) for key, _ in node.value)
        for key, _ in reversed(node.value):
            if counts[str(key.value)] > 1:
                raise yaml.MarkedYAMLError(problem=f"{key.value} is set twice", problem_mark=key.start_mark)
        return super().construct_mapping(node, deep)


def find_config(name: str) -> Path:
    """A config file, or the preset of that name."""
    presets = {preset.stem: preset for preset in PRESETS.glob("*.yaml")}
    if Path(name).is_file():
        return Path(name)
    if name in presets:
        return presets[name]
    raise InputError(f"{name}: no such file or preset. {nearest(name, presets)}")


def read_config(path: Path) -> Layer:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a config may hold {MAX_BYTES >> 20} MB at most")
    try:
        content = yaml.load(read_text(path), _TextLoader) or {}
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: not a text file") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: expected lines of the form `setting: value`")
    return content


def as_written(config: Layer, files: Iterable[Path], arguments: Iterable[str]) -> Layer:
    """Put back what the user wrote, since Snakemake reads the class 01 as the number 1, and `no` as false."""
    for text in [*map(read_text, files), *(each.replace("=", ": ", 1) for each in arguments)]:
        with suppress(yaml.YAMLError):  # Snakemake also takes templates, and values that are no YAML.
            config = _restored(config, yaml.load(text, yaml.BaseLoader))
    return config


def _restored(value: Any, written: Any) -> Any:
    if isinstance(value, dict) and isinstance(written, dict):
        return {key: _restored(item, written.get(key)) for key, item in value.items()}
    if isinstance(value, list) and isinstance(written, list) and len(value) == len(written):
        return list(map(_restored, value, written))
    if isinstance(written, str) and isinstance(value, int | float | date):
        same = yaml.safe_load(written) == value or (written.isdecimal() and int(written) == value)
        return written if same else value
    return value
