"""How a part is named: `FILE.onnx`, `FILE.py:FUNCTION`, `FILE.eyechart`, `hub:ORG/NAME` or a hub's folder."""

from collections import Counter
from collections.abc import Sequence
from enum import Enum
from pathlib import Path

from eyechart.errors import InputError
from eyechart.settings.sections import Settings

HUB = "hub:"
CHECKPOINTS = {
    *(".pt", ".pth", ".pt2", ".ckpt", ".bin", ".safetensors", ".tar"),
    *(".pkl", ".pickle", ".joblib", ".h5", ".keras"),
}
CHECKPOINT_HELP = """eyechart opens no checkpoint, as one may lack its network or hold a pickle.
Load it in a file mine.py, and give --model mine.py:model --size 224. For example:
    import torch, torchvision
    model = torchvision.models.resnet18(num_classes=3)
    model.load_state_dict(torch.load("weights.pt", map_location="cpu", weights_only=True))
For an exported program, it is: model = torch.export.load("model.pt2").module()"""


class Kind(Enum):
    NETWORK = "FILE.onnx"
    FUNCTION = "FILE.py:FUNCTION"
    SAVED = "FILE.eyechart"
    HUB = "hub:ORG/NAME"


def kind_of(spec: str) -> Kind:
    file, function = split_spec(spec)
    if function:
        return Kind.FUNCTION
    if spec.startswith(HUB) or file.is_dir():
        return Kind.HUB
    return Kind.SAVED if file.suffix.lower() == ".eyechart" else Kind.NETWORK


def backbones(settings: Settings) -> list[str]:
    """The names of the user's features that are pretrained backbones."""
    return [name for name, feature in settings.custom.features.items() if kind_of(feature.path) is Kind.HUB]


def at_revision(spec: str, revision: str) -> str:
    return f"{spec.partition('@')[0]}@{revision}" if spec.startswith(HUB) else spec


def split_spec(spec: str) -> tuple[Path, str]:
    """The part's file, and its function if it has one."""
    file, _, function = spec.rpartition(":")
    if file.endswith(".py") and function.isidentifier():
        return Path(file).expanduser(), function
    return Path(spec).expanduser(), ""


def locate(spec: str, base: Path, kinds: Sequence[Kind] = tuple(Kind)) -> str:
    """The spec with an absolute path, which must exist and be of one of the `kinds`."""
    file, function = split_spec(spec)
    file = (base / file).resolve()
    absolute = spec if spec.startswith(HUB) else f"{file}:{function}" if function else str(file)
    kind = kind_of(absolute)
    if file.suffix.lower() in CHECKPOINTS and kind is Kind.NETWORK:
        raise InputError(f"{spec}: {CHECKPOINT_HELP}")
    if kind not in kinds or (kind is Kind.NETWORK and not spec.lower().endswith(".onnx")):
        raise InputError(f"{spec}: expected {' or '.join(each.value for each in kinds)}")
    if kind is not Kind.HUB and not file.is_file():
        raise InputError(f"{file}: no such file")
    return absolute


def short_names(specs: Sequence[str]) -> list[str]:
    """What tables call each model: its file, with as many folders as tell it from the others."""
    paths = [[spec] if spec.startswith(HUB) else list(Path(spec).parts) for spec in specs]
    names, seen = [], Counter[str]()
    for parts in paths:
        others = [each for each in paths if each != parts]
        depth = next(n for n in range(1, len(parts) + 2) if all(parts[-n:] != each[-n:] for each in others))
        seen[name := "/".join(parts[-depth:])] += 1
        names.append(name if seen[name] == 1 else f"{name} ({seen[name]})")
    return names
