"""Whether a shipped model keeps its promises on sources that its run never saw.

eyechart run IMAGES --sample 240 --out OUT
python benchmarks/unattended.py OUT IMAGES FOREIGN...
"""

import json
import subprocess
import sys
import time
from pathlib import Path

import pandas as pd

import eyechart
from eyechart.core.intervals import rate
from eyechart.degrade.framing import Frame
from eyechart.evaluate.levels import calibration_error
from eyechart.images import load_pixels
from eyechart.report.words import share
from unseen import other_sources

SMEAR, SURE = 7, 0.9  # The level of 11 px.


def scored(rows: pd.DataFrame, paths: list[Path]) -> pd.DataFrame:
    return rows.assign(right=rows["label"] == [path.parent.name for path in paths])


def smeared(model: eyechart.model.Model, paths: list[Path], frame: Frame | None) -> float:
    """The share that is wrong, sure and unflagged. With a frame, the smear is in its pixels."""
    images = (frame(image) if frame else image for image in map(load_pixels, paths))
    rows = [model.classify(eyechart.degrade.at_level(image, "motion", SMEAR)) for image in images]
    return scored(pd.DataFrame(rows), paths).eval(f"~right & ~unknown & score > {SURE}").mean()


def seconds(model: Path, *images: Path) -> float:
    """The time of the whole command, as the best of three."""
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
    others = other_sources(images, out)
    unseen, sources = list(map(Path, others["path"])), others["source"].to_numpy()
    rows = scored(model.predict(unseen), unseen)
    right = rows.groupby(others["label"])["right"].mean().mean()
    print(f"{model.feature} on {len(rows)} images of {len(set(sources))} other sources: {right:.1%} right")
    print(f"calibration error {calibration_error(rows['score'].to_numpy(), rows['right'].to_numpy()):.3f}")
    by_class = rows.groupby(others["label"])["unknown"].mean()
    print(f"unknown: genuine {rows['unknown'].mean():.1%}, and {by_class.max():.1%} of {by_class.idxmax()}")
    flagged = {folder.name: model.predict(folder)["unknown"] for folder in foreign}
    for name, flags in {**flagged, "all foreign": pd.concat(flagged)}.items():
        print(f"unknown: {name} {flags.mean():.1%} of {len(flags)}")
    for promise in (each for each in summary["unattended"] if each["threshold"] is not None):
        decided = (~rows["unknown"] & (rows["score"] >= promise["threshold"])).to_numpy()
        errors = rate("error", ~rows["right"].to_numpy()[decided], sources[decided])
        print(
            f"promised {promise['target']:.1%}, deciding {promise['decided']:.1%}: "
            f"decides {decided.mean():.1%}, with {share(errors, 'error')} errors"
        )
    for name, frame in {"the file": None, "the working size": Frame(model.framing, model.shape)}.items():
        print(f"wrong, sure and unflagged, smeared in pixels of {name}: {smeared(model, unseen, frame):.1%}")
    if not summary["recommended"]["backbone"]:
        start = seconds(out / "model.eyechart", unseen[0])
        each = (seconds(out / "model.eyechart", *unseen) - start) / len(unseen)
        print(f"eyechart predict: {start:.1f} s to start, then {1e3 * each:.1f} ms an image")
