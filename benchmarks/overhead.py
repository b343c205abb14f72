"""What a run costs when its model costs nothing: python benchmarks/overhead.py

The unit is one import of pandas, scipy.stats, matplotlib and OpenCV, which carries over between machines.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from eyechart.data.textures import write_textures

sys.path.append(str(Path(__file__).parents[1] / "tests"))

from networks import write_network

FUNCTION = "def predict(images):\n    return images.mean(axis=(1, 2))\n"
ROUNDS = 3


def processor_seconds(folder: Path, *arguments: str) -> float:
    before = sum(os.times()[2:4])
    subprocess.run([sys.executable, *arguments], cwd=folder, check=True, capture_output=True)
    return sum(os.times()[2:4]) - before


def overhead(folder: Path, model: str) -> str:
    runs, units = [], []
    for _ in range(ROUNDS):
        options = "--model", model, "--out", tempfile.mkdtemp(dir=folder)
        runs.append(processor_seconds(folder, "-m", "eyechart", "run", "data", *options))
        units.append(processor_seconds(folder, "-c", "import pandas, scipy.stats, matplotlib, cv2"))
    return f"{model}: {min(runs):.1f} s, the import {min(units):.2f} s: {min(runs) / min(units):.1f} times"


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_textures(folder / "data", classes=3, per_class=10, size=64)
        (folder / "model.py").write_text(FUNCTION)
        write_network(folder / "model.onnx", shape=("n", 3, 128, 128))
        for model in ("model.py:predict", "model.onnx"):
            print(overhead(folder, model))
