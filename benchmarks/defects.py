"""Local models on real defects, and model.onnx against model.eyechart.

python benchmarks/defects.py runs DATA OUT [NAME...]   # DATA holds tile-parts.csv and solar-cells.
python benchmarks/defects.py files RUN IMAGES          # RUN is a results folder, with or without model.onnx.
"""

import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Annotated

import cv2
import numpy as np
import pandas as pd
import typer
from threadpoolctl import threadpool_limits

from eyechart.core.pixels import resize, with_channels
from eyechart.data.listing import list_images
from eyechart.images import load_pixels
from eyechart.model import load
from eyechart.report.words import decimal, share

app = typer.Typer()
FEATURES = {"built-in": (), "resnet": ("--features", "hub:timm/resnet18.a1_in1k")}
TIMED_SHAPE = (1250, 500)


def good_alone(data: Path, good: str, sheet: Path) -> Path:
    """Write a sheet that trains on two thirds of the good parts, and scores all other images."""
    listing = list_images(data)
    rows = pd.DataFrame(listing.entries)
    parts = pd.factorize(rows["group"].mask(rows["group"] == "", rows["path"]))[0]
    is_sound = (rows["label"] == good).groupby(parts).transform("all")
    rows["split"], rows["group"] = np.where(is_sound & (parts % 3 > 0), "train", "test"), parts
    rows["path"] = [listing.root / path for path in rows["path"]]
    rows[["path", "label", "group", "split"]].to_csv(sheet, index=False)
    return sheet


@app.command()
def runs(data: Path, out: Path, names: Annotated[list[str] | None, typer.Argument()] = None) -> None:
    out.mkdir(parents=True, exist_ok=True)
    sets = {"tiles": (data / "tile-parts.csv", "MT_Free"), "solar": (data / "solar-cells", "good")}
    sets |= {f"{name}-good": (good_alone(*each, out / f"{name}.csv"), each[1]) for name, each in sets.items()}
    for name, (images, good) in sets.items():
        for feature, options in FEATURES.items():
            if names and f"{name}.{feature}" not in names:
                continue
            folder, start = out / f"{name}.{feature}", time.monotonic()
            command = ["run", images, "--good", good, "--modes", "blur,noise", *options, "--out", folder]
            subprocess.run([sys.executable, "-m", "eyechart", *command], check=True, capture_output=True)
            summary = json.loads((folder / "summary.json").read_text())
            peak, choice = summary["peak_on_defect"], summary["recommended"]
            clean = [row for row in summary["levels"] if row["mode"] == "clean"][-1]
            print(
                f"{folder.name}: MCC {decimal(clean, 'defect_mcc')}, missed {share(clean, 'missed')}, false",
                f"alarms {share(clean, 'false_alarms')}, peak {peak and share(peak, 'share')},",
                f"{choice['local']} in {choice['local_folds']} folds, {time.monotonic() - start:.0f} s",
                flush=True,
            )


@app.command()
def files(run: Path, images: Path) -> None:
    """Both are timed on one thread, on the images resized to `TIMED_SHAPE`."""
    model, listing = load(run / "model.eyechart"), list_images(images)
    pictures = [load_pixels(listing.root / entry.path) for entry in listing.entries]
    askers = {"model.eyechart": lambda image: model.classify(image)["label"]}
    if (run / "model.onnx").exists():
        import onnxruntime

        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        session = onnxruntime.InferenceSession(run / "model.onnx", options)

        def ask(image: np.ndarray) -> str:
            (scores,) = session.run(["scores"], {"image": with_channels(image[None], colour=True)})
            return model.classes[scores.argmax()]

        askers["model.onnx"] = ask
    cv2.setNumThreads(1)
    with threadpool_limits(1):
        labels = [list(map(each, pictures)) for each in askers.values()]
        print(f"The same label for {np.equal(labels[0], labels[-1]).sum()} of {len(pictures)} images")
        large = [resize(image, TIMED_SHAPE) for image in pictures[:30]]
        for name, each in askers.items():
            start = time.process_time()
            list(map(each, large))
            milliseconds = 1000 * (time.process_time() - start) / len(large)
            print(f"{name}, which sees {model.shape}: {milliseconds:.0f} ms")


if __name__ == "__main__":
    app()
