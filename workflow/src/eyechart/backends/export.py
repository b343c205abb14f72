"""A hub's classifier as an ONNX file, with its classes and its preprocessing in the metadata."""

import io
import json
from collections.abc import Mapping, Sequence
from typing import Any

from eyechart.backends.hub import HubFolder
from eyechart.backends.module import Module
from eyechart.errors import InputError
from eyechart.io.store import PathLike, atomic


def export(spec: str, target: PathLike, size: Sequence[int] | None = None) -> None:
    """At its own size, unless another is given."""
    import onnx
    import torch

    module, (classes, frame, normalisation) = HubFolder(spec).load(threads=1, device="cpu")

    class Scores(torch.nn.Sequential):
        def forward(self, images: Any) -> Any:
            output = self[0](images)
            return output["logits"] if isinstance(output, Mapping) else output

    stated = dict(frame or {})
    own_size = stated.pop("shape", None)
    example = torch.zeros(2, Module(module, spec).channels, *(size or own_size or ()))
    names: dict[str, Any] = {"input_names": ["images"], "output_names": ["scores"]}
    axes = {"images": {0: "n"}, "scores": {0: "n"}}
    try:
        torch.onnx.export(
            Scores(module).eval(), (example,), file := io.BytesIO(), **names, dynamic_axes=axes, dynamo=False
        )
    except Exception as error:  # Each operator fails in its own way.
        raise InputError(
            f"{spec}: cannot be exported to ONNX: {' '.join(str(error).split())[:400]}"
        ) from error
    model = onnx.load_from_string(file.getvalue())
    stated |= {"mean": normalisation.mean, "std": normalisation.std, "classes": classes}
    entries = {key: json.dumps(value) for key, value in stated.items() if value is not None}
    onnx.helper.set_model_props(
        model, entries | ({"Image.BitmapPixelFormat": "Bgr8"} if normalisation.bgr else {})
    )
    with atomic(target) as partial:
        onnx.save(model, partial, format="protobuf")
