"""What the files beside an ONNX network say of it: a list of its classes, and the configs of its library."""

import importlib.util
import json
import re
from dataclasses import replace
from pathlib import Path
from typing import Any

from eyechart.backends import configs
from eyechart.backends.normalisation import Normalisation
from eyechart.backends.preprocessing import Preprocessing
from eyechart.backends.processors import of_processor, of_timm
from eyechart.errors import InputError
from eyechart.io.filetypes import IMAGE_SUFFIXES, read_text

LISTS = ("labels.txt", "classes.txt", "class_names.txt", "synset.txt", "labels.json", "classes.json")
CONFIG, PROCESSOR = "config.json", "preprocessor_config.json"
_NUMBERED = re.compile(r"(\d+)[\s:,]+(\S.*)")


def files_beside(network: Path) -> dict[str, Path]:
    """A hub keeps its networks in a subfolder `onnx`, and their configs above it."""
    folders = network.parents[: 1 + (network.parent.name == "onnx")]
    files = (folder / name for folder in folders[::-1] for name in (*LISTS, CONFIG, PROCESSOR))
    return {file.name: file for file in files if file.is_file()}


def stated_beside(network: Path, channels: int) -> Preprocessing:
    files, stated, lists = files_beside(network), Preprocessing(), {}
    for name, file in files.items():
        try:
            content: Any = json.loads(read_text(file)) if file.suffix == ".json" else read_text(file)
            if name in LISTS:
                lists[name] = _listed(content)
            elif name == CONFIG and isinstance(content, dict):
                lists[name] = configs.class_names({**content.get("pretrained_cfg", {}), **content})
                stated = replace(_of_timm(content, channels), multi_label=configs.is_multi_label(content))
            elif name == PROCESSOR:
                stated = replace(_of_processor(content, file, channels), multi_label=stated.multi_label)
        except Exception as error:  # A library may raise anything for a config that it cannot use.
            cause = " ".join(str(error).removeprefix(f"{file}: ").split())[:300]
            raise InputError(f"{file}: it lies beside {network.name}, and cannot be used: {cause}") from error
    lists = {name: names for name, names in lists.items() if names}
    if len({tuple(map(_first_synonym, names)) for names in lists.values() if names}) > 1:
        raise InputError(
            f"{network}: {' and '.join(lists)} beside it list other classes; remove the wrong one"
        )
    return replace(stated, classes=next(iter(lists.values()), None))


def _listed(content: Any) -> list[str] | None:
    """Lines may be numbered from 0 on. A list of images is no list of classes."""
    if not isinstance(content, str):
        return configs.class_names({"label_names": content})
    lines = [line.strip() for line in content.splitlines() if line.strip()]
    if any(
        Path(word).suffix.lower() in IMAGE_SUFFIXES
        for line in lines[:2]
        for word in re.split(r"[\s,;]", line)
    ):
        return None
    numbered = {int(match[1]): match[2] for match in map(_NUMBERED.fullmatch, lines) if match}
    return (
        [numbered[index] for index in range(len(lines))]
        if sorted(numbered) == list(range(len(lines)))
        else lines
    )


def _first_synonym(name: str) -> str:
    return re.sub(r"^n\d{8} |[\s_-]", "", name.partition(",")[0]).casefold()


def _of_timm(content: dict[str, Any], channels: int) -> Preprocessing:
    if not (config := content.get("pretrained_cfg")):
        return Preprocessing()
    if configs.is_plain_timm(config):
        return Preprocessing(None, configs.timm_frame(config), Normalisation(config["mean"], config["std"]))
    _require("timm")
    return of_timm(config, channels)


def _of_processor(config: dict[str, Any], file: Path, channels: int) -> Preprocessing:
    if configs.is_plain_processor(config):
        return Preprocessing(None, configs.processor_frame(config), configs.processor_normalisation(config))
    _require("transformers")
    return of_processor(file.parent, channels)


def _require(library: str) -> None:
    if not (importlib.util.find_spec(library) and importlib.util.find_spec("torch")):
        raise ValueError(
            f'only {library} itself knows this preprocessing: pip install ".[hub]" in eyechart\'s folder'
        )
