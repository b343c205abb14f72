"""A hub's classifier as an ONNX file, with its classes and its preprocessing in the metadata."""

import io
import json
from collections.abc import Mapping, Sequence
from typing import Any

from eyechart.backends.hub import HubFolder
from eyechart.backends.module import Module
from eyechart.io.store import PathLike, atomic


def export(spec: str, target: PathLike, size: Sequence[int] | None = None) -> None:
    """Write the classifier to `target`. It takes images of its own size, unless `size` gives another."""
    import onnx
    import torch

    folder = HubFolder(spec)
    module, (classes, frame, normalisation) = folder.load(threads=1, device="cpu")

    class Scores(torch.nn.Sequential):
        def forward(self, images: Any) -> Any:
            output = self[0](images)
            return output["logits"] if isinstance(output, Mapping) else output

    metadata = dict(frame or {})
    default_size = metadata.pop("shape", None)
    example = torch.zeros(2, Module(module, spec).channels, *(size or default_size or ()))
    names: dict[str, Any] = {"input_names": ["images"], "output_names": ["scores"]}
    axes, file = {"images": {0: "n"}, "scores": {0: "n"}}, io.BytesIO()
    with folder.blamed("cannot be exported to ONNX"):
        torch.onnx.export(
            Scores(module).float().eval(), (example,), file, **names, dynamic_axes=axes, dynamo=False
        )
    model = onnx.load_from_string(file.getvalue())
    metadata |= {"mean": normalisation.mean, "std": normalisation.std, "classes": classes}
    entries = {key: json.dumps(value) for key, value in metadata.items() if value is not None}
    if normalisation.bgr:
        entries["Image.BitmapPixelFormat"] = "Bgr8"
    onnx.helper.set_model_props(model, entries)
    with atomic(target) as partial:
        onnx.save(model, partial, format="protobuf")
