"""A hub's classifier as an ONNX file, with its classes and its preprocessing in the metadata."""

import io
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any

from eyechart.backends.hub import HubFolder
from eyechart.backends.module import channels_of
from eyechart.degrade.framing import Frame
from eyechart.errors import InputError
from eyechart.io.store import PathLike, atomic
from eyechart.subjects.feeding import at_size, is_copied

NOT_COPIED = "only its own library can frame its pictures, so it cannot be repaired unless you give --framing"


def export(spec: str, target: PathLike, size: Sequence[int] | None = None, framed: bool = False) -> None:
    """Write the classifier, for images of its own size or of `size`. The user may have `framed` it."""
    import onnx
    import torch

    folder = HubFolder(spec)
    module, stated = folder.load(threads=1, device="cpu")
    if not (framed or is_copied(stated, channels_of(module))):
        raise InputError(f"{spec}: {NOT_COPIED}")

    class Scores(torch.nn.Sequential):
        def forward(self, images: Any) -> Any:
            output = self[0](images)
            return output["logits"] if isinstance(output, Mapping) else output

    frame = at_size(Frame(**stated.frame), size or stated.frame["shape"])
    example = torch.zeros(2, channels_of(module), *frame.shape)
    names: dict[str, Any] = {"input_names": ["images"], "output_names": ["scores"]}
    axes, file = {"images": {0: "n"}, "scores": {0: "n"}}, io.BytesIO()
    with folder.blamed("cannot be exported to ONNX"):
        torch.onnx.export(
            Scores(module).float().eval(), (example,), file, **names, dynamic_axes=axes, dynamo=False
        )
    model = onnx.load_from_string(file.getvalue())
    onnx.helper.set_model_props(model, replace(stated, frame=asdict(frame)).as_metadata())
    with atomic(target) as partial:
        onnx.save(model, partial, format="protobuf")
