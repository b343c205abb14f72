"""Reading config files."""

from collections import Counter
from pathlib import Path
from typing import Any

import yaml

from eyechart.core.home import PRESETS
from eyechart.errors import InputError, nearest

Layer = dict[str, Any]  # Some settings, as one file or command gives them.

MAX_BYTES = 2**20


class _TextLoader(yaml.BaseLoader):
    """Leaves every value as text for the settings to type, so that the class 01 is not the number 1."""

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
        content = yaml.load(path.read_bytes(), _TextLoader) or {}
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise InputError(f"{path}{line}: not valid YAML: {error.problem}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: not a text file in UTF-8") from None
    if not isinstance(content, dict):
        raise InputError(f"{path}: expected lines of the form `setting: value`")
    return content
