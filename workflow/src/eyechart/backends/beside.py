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
_NUMBERED = (
    re.compile(r"(?P<number>\d+)[\s:,]+(?P<name>\S.*)"),
    re.compile(r"(?P<name>.*?)[\s:,]+(?P<number>\d+)"),
)
_OF_A_MODEL = re.compile(
    r"id2label|label_names|pretrained_cfg|problem_type"
)  # Other configs have this name too.


def files_beside(network: Path) -> dict[str, Path]:
    """A hub keeps its networks in a subfolder `onnx`, and their configs above it."""
    folders = network.parents[: 1 + (network.parent.name == "onnx")]
    files = (folder / name for folder in folders[::-1] for name in (*LISTS, CONFIG, PROCESSOR))
    return {file.name: file for file in files if file.is_file()}


def stated_beside(network: Path, channels: int, lists: bool = True) -> Preprocessing:
    """Without `lists`, the classes are known already, and no list of them is read."""
    stated, classes = Preprocessing(), {}
    for name, file in files_beside(network).items():
        try:
            if name in LISTS and lists:
                classes[name] = _listed(
                    json.loads(read_text(file)) if file.suffix == ".json" else read_text(file)
                )
            elif name == CONFIG and _OF_A_MODEL.search(text := read_text(file)):
                config = json.loads(text)
                classes[name] = configs.class_names({**config.get("pretrained_cfg", {}), **config})
                stated = replace(_of_timm(config, channels), multi_label=configs.is_multi_label(config))
            elif name == PROCESSOR:
                processor = _of_processor(json.loads(read_text(file)), file, channels)
                stated = replace(processor, multi_label=stated.multi_label)
        except Exception as error:  # A library may raise anything for a config that it cannot use.
            cause = " ".join(str(error).removeprefix(f"{file}: ").split())[:300]
            raise InputError(f"{file}: it lies beside {network.name}, and cannot be used: {cause}") from error
    named = {name: names for name, names in classes.items() if names}
    if len({tuple(map(_first_synonym, names)) for names in named.values()}) > 1:
        raise InputError(
            f"{network}: {' and '.join(named)} beside it list other classes; remove the wrong one"
        )
    return replace(stated, classes=next(iter(named.values()), None))


def _listed(content: Any) -> list[str] | None:
    """Each name may have its number before or after it. A list of images is no list of classes."""
    if isinstance(content, dict) and len(content) == 1:
        return _listed(next(iter(content.values())))
    if not isinstance(content, str):
        return configs.class_names({"label_names": content})
    lines = [line.strip() for line in content.splitlines() if line.strip()]
    if any(Path(word).suffix.lower() in IMAGE_SUFFIXES for word in re.split(r"[\s,;]", " ".join(lines[:2]))):
        return None
    for pattern in _NUMBERED:
        numbered = {int(match["number"]): match["name"] for match in map(pattern.fullmatch, lines) if match}
        is_counted = len(numbered) == len(lines) == len(set(numbered.values())) > 0
        if is_counted and min(numbered) <= 1 and max(numbered) - min(numbered) == len(lines) - 1:
            return [numbered[number] for number in sorted(numbered)]
    return re.split(r"\s*[,;]\s*", lines[0]) if len(lines) == 1 else lines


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
