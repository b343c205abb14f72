"""Pretrained networks as ONNX files, for the other benchmarks. It needs the extra `hub`.

python benchmarks/export.py classifier timm/resnet18.a1_in1k net.onnx
python benchmarks/export.py int8 net.onnx PHOTOS net-int8.onnx
"""

from pathlib import Path

import typer
from onnxruntime import quantization

from eyechart.backends.network import Network
from eyechart.core.pixels import with_channels
from eyechart.data.listing import find_images
from eyechart.degrade.framing import Frame
from eyechart.images import load_pixels
from eyechart.subjects.export import export

app = typer.Typer()


@app.command()
def classifier(name: str, target: Path) -> None:
    """Export a classifier with its preprocessing in the metadata."""
    export(f"hub:{name}", target)


@app.command()
def int8(source: Path, photos: Path, target: Path) -> None:
    """Quantise statically with onnxruntime's defaults, calibrated on the photos."""
    network = Network(str(source))
    frame, normalisation = Frame(**network.metadata.frame, shape=network.size), network.normalisation()
    pictures = (with_channels(frame(load_pixels(path))[None], colour=True) for path in find_images([photos]))

    class Photos(quantization.CalibrationDataReader):
        def get_next(self) -> dict | None:
            return next(({"images": normalisation(picture)} for picture in pictures), None)

    quantization.quantize_static(source, target, Photos())


if __name__ == "__main__":
    app()
