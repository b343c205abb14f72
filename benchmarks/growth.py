"""Each feature on 100 generated images and on ten times as many: python benchmarks/growth.py FOLDER [NAME...]

The network costs next to nothing, so the time is eyechart's own. The images and the results stay in FOLDER.
"""

import json
import shutil
import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from PIL import Image

from eyechart.data.textures import write_textures
from eyechart.images import load_pixels
from scale import timed

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from networks import write_network
from other_camera import photographed
from spots import write_parts

COUNTS = (100, 1000)
CLASSES = 5
SIZE = 128
CONDITIONS = {"night": {"motion": 6, "dark": 3, "noise": 4, "jpeg": 70}}


def write_inputs(folder: Path, count: int) -> None:
    """Write textures for the lab, others that other code has degraded for the field, parts and networks."""
    rng = np.random.default_rng(0)
    for seed, name in enumerate(["lab", "field"]):
        write_textures(folder / name, classes=CLASSES, per_class=count // CLASSES, size=SIZE, seed=seed)
    for file in folder.glob("field/*/*"):
        Image.fromarray(photographed(load_pixels(file), rng, blur=1.5, noise=5, jpeg=70)).save(file)
    write_parts(folder / "parts", {"ok": 8 * count // 10, "hole": count // 10, "scratch": count // 10})
    for name in ("new", "old"):
        write_network(folder / f"{name}.onnx", ("n", 3, SIZE, SIZE), rng.normal(size=(3, CLASSES)))
    (folder / "night.yaml").write_text(json.dumps({"conditions": CONDITIONS}))


def commands() -> Iterator[tuple[str, list[str]]]:
    """The name of each measurement, and its arguments for Python."""

    def run(name: str, options: str) -> tuple[str, list[str]]:
        return name, ["-m", "eyechart", "run", *options.split(), "--out", name]

    def call(name: str, **settings: object) -> tuple[str, list[str]]:
        return name, ["-c", f"import eyechart; eyechart.test('new.onnx', 'lab', **{settings})"]

    yield run("check", "lab --model new.onnx --baseline old.onnx --config night.yaml")
    yield call("check-call", baseline="old.onnx", conditions=CONDITIONS)
    yield run("production", "lab --model new.onnx --modes blur --field field")
    yield call("production-call", modes=["blur"], field="field")
    yield run("repair", "lab --model new.onnx --modes blur --config night.yaml --repair")
    yield run("defects", "parts --good ok --modes blur,noise")
    yield "maps", ["-m", "eyechart", "predict", "defects/model.eyechart", "parts", "--maps", "maps"]
    yield run("default", "lab")


if __name__ == "__main__":
    for count in COUNTS:
        if not (folder := Path(sys.argv[1], str(count)).resolve()).exists():
            write_inputs(folder, count)
        for name, arguments in commands():
            if name in (sys.argv[2:] or [name]):
                shutil.rmtree(folder / name, ignore_errors=True)
                print(f"{name}, {count} images: {timed(arguments, folder, folder / name)}", flush=True)
