"""Whether a shipped model keeps its promises on images that its run never saw.

eyechart run IMAGES --sample 240 --out OUT
python benchmarks/unattended.py OUT IMAGES FOREIGN...
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
from scipy import stats

import eyechart
from eyechart.degrade.framing import Frame
from eyechart.evaluate.levels import calibration_error
from eyechart.images import load_pixels

SMEAR, SURE = 7, 0.9  # The level of 11 px.


def scored(rows: pd.DataFrame, paths: list[Path]) -> pd.DataFrame:
    return rows.assign(right=rows["label"] == [path.parent.name for path in paths])


def smeared(model: eyechart.model.Model, paths: list[Path], frame: Frame | None) -> float:
    """The share that is wrong, sure and unflagged. With a frame, the smear is in its pixels."""
    images = (frame(image) if frame else image for image in map(load_pixels, paths))
    rows = [model.classify(eyechart.degrade.at_level(image, "motion", SMEAR)) for image in images]
    return scored(pd.DataFrame(rows), paths).eval(f"~right & ~unknown & score > {SURE}").mean()


def seconds(model: Path, *images: Path) -> float:
    """Of the whole command, at its best of three."""
    times = []
    for _ in range(3):
        start = time.monotonic()
        command = [sys.executable, "-m", "eyechart", "predict", model, *images]
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.monotonic() - start)
    return min(times)


if __name__ == "__main__":
    out, images, *foreign = (Path(each).resolve() for each in sys.argv[1:])
    model = eyechart.model.load(out / "model.eyechart")
    summary = json.loads((out / "summary.json").read_text())
    unseen = sorted(set(images.glob("*/*")) - set(map(Path, pd.read_csv(out / "manifest.csv")["path"])))
    rows = scored(model.predict(unseen), unseen)
    print(f"{model.feature} on {len(rows)} unseen images: {rows['right'].mean():.1%} right")
    print(f"calibration error {calibration_error(rows['score'].to_numpy(), rows['right'].to_numpy()):.3f}")
    print(f"unknown: genuine {rows['unknown'].mean():.1%}")
    for folder in foreign:
        print(f"unknown: {folder.name} {model.predict(folder)['unknown'].mean():.1%}")
    for promise in (each for each in summary["unattended"] if each["threshold"] is not None):
        decided = rows[~rows["unknown"] & (rows["score"] >= promise["threshold"])]
        low, high = stats.binomtest(int(np.sum(~decided["right"])), len(decided)).proportion_ci()
        print(
            f"promised {promise['target']:.1%}, deciding {promise['decided']:.1%}: decides "
            f"{len(decided) / len(rows):.1%}, with {1 - decided['right'].mean():.1%} errors "
            f"({low:.1%} to {high:.1%})"
        )
    for name, frame in {"the file": None, "the working size": Frame(model.framing, model.shape)}.items():
        print(f"wrong, sure and unflagged, smeared in pixels of {name}: {smeared(model, unseen, frame):.1%}")
    if not summary["recommended"]["backbone"]:
        start = seconds(out / "model.eyechart", unseen[0])
        each = (seconds(out / "model.eyechart", *unseen) - start) / len(unseen)
        print(f"eyechart predict: {start:.1f} s to start, then {1e3 * each:.1f} ms an image")
