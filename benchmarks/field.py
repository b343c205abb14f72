"""How well the accuracy in a field is foreseen, under conditions that other code has made.

python benchmarks/field.py steel OUT NEU                # OUT is a run on a sample of NEU.
python benchmarks/field.py photos NET.onnx PHOTOS OUT   # ImageNet's photos.
python benchmarks/field.py alarms IMAGES FOREIGN...     # Unchanged fields, and foreign ones.
python benchmarks/field.py dark NET.onnx LOW_LIGHT      # Real dark photos.
python benchmarks/field.py distance KTH_TIPS OUT        # Real distances.

`steel` trains a small network, and needs the extra `hub`. All conditions share one survey of the lab, as the
runs in one output folder do.
"""

import subprocess
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import typer
from PIL import Image

from eyechart.api.arguments import settings_of
from eyechart.backends.outputs import main_output
from eyechart.core.predictions import CLEAN, FIELD
from eyechart.core.tables import Tables
from eyechart.data.entries import Entry, Listing
from eyechart.data.listing import find_images, list_images
from eyechart.data.manifest import build_manifest
from eyechart.degrade.framing import Frame
from eyechart.degrade.pictures import Pictures
from eyechart.evaluate.field import clear_faults, field_tables
from eyechart.evaluate.field_trial import FieldTrial
from eyechart.field.lab import Lab, Survey
from eyechart.field.pictures import read_field
from eyechart.field.reading import Reading
from eyechart.images import load_pixels
from eyechart.run.field import field_trial
from eyechart.run.verification import tested_model
from eyechart.settings.sections import Settings
from eyechart.subjects.classes import imagenet
from eyechart.subjects.kinds import Opener
from eyechart.subjects.model_list import ModelList
from eyechart.subjects.stream import Record, Stream
from unseen import other_sources

sys.path.append(str(Path(__file__).parents[1] / "tests"))
from other_camera import light, photographed

app = typer.Typer()
NIGHT = {"blur": 1.5, "dark": 4, "noise": 4, "jpeg": 70}
CONDITIONS = [  # Each is a list, whose members take turns.
    [{}],
    *([{"box": width, "noise": 2, "jpeg": 85}] for width in (3, 5, 9, 13)),
    *([{"blur": sigma, "noise": noise}] for sigma, noise in ((1, 0), (2, 3), (3, 8))),
    *([{"defocus": radius, "noise": 3, "jpeg": 75}] for radius in (3, 7)),
    *([{"motion": length, "noise": 2, "jpeg": 80}] for length in (7, 17)),
    *([{"noise": sigma}] for sigma in (10, 30)),
    *([{"jpeg": quality}] for quality in (25, 8)),
    [{"dark": 2}],
    [{"dark": 6}],
    [NIGHT],
    [{"motion": 9, "dark": 2.5, "noise": 8, "jpeg": 40}],
    [{}, NIGHT],
    [{"blur": 1}, {"blur": 1}, {"defocus": 6, "noise": 2}],
]


def folder_of(file: Path) -> str:
    return file.parent.name


class Bench:
    """A lab and its models, to which one field after another is shown."""

    def __init__(
        self,
        files: Sequence[Path],
        models: Sequence[Any] = (),
        label: Callable[[Path], str] = folder_of,
        size: Sequence[int] | None = None,
    ):
        keywords = {"modes": [], "relations": [], "look_alikes": False, "size": size}
        self.label, settings = label, settings_of(keywords, ([], []), has_baseline=False)
        entries = tuple(Entry(str(file), label(file)) for file in files)
        self.manifest, facts = build_manifest(Listing(Path(), Path(), entries, {}), settings)
        self.pictures = Pictures(
            lambda row: load_pixels(self.manifest["path"][row]), Frame(), settings, facts
        )
        self.subjects = [Opener(each, settings).open() for each in ModelList.of(models, None, settings.model)]
        self.clean = self._ask(CLEAN, self.pictures)

    @cached_property
    def surveyed(self) -> tuple[Lab, Survey]:
        lab = Lab.of(self.pictures.file, self.manifest, seed=0)
        return lab, lab.survey(seed=0)

    def read(self, files: Sequence[Path]) -> Reading:
        listing = Listing(Path(), Path(), tuple(Entry(str(file)) for file in files), {})
        return read_field(listing, *self.surveyed, self.pictures.facts, seed=0)

    def trials(self, reading: Reading) -> Iterator[tuple[str, FieldTrial, Tables]]:
        labelled = [replace(each, label=self.label(Path(each.path))) for each in reading.pictures]
        reading, pictures = (
            replace(reading, pictures=labelled),
            replace(self.pictures, mixture=reading.mixture()),
        )
        for subject, *records in zip(self.subjects, self.clean, self._ask(FIELD, pictures), strict=True):
            tested = tested_model(Record.joined(records), lambda s=subject: s, self.manifest, pictures, 1)
            trial = field_trial(tested, reading, self.manifest, pictures, causes={})
            yield subject.card.name, trial, field_tables(reading, trial)

    def _ask(self, mode: str, pictures: Pictures) -> list[Record]:
        without_blocks, count = (
            replace(pictures, facts=replace(pictures.facts, classes={})),
            len(self.manifest),
        )
        return Stream(self.subjects, without_blocks)([mode], range(count), np.ones(count, bool))


def write_field(folder: Path, files: Sequence[Path], condition: Sequence[dict]) -> list[Path]:
    rng, copies = np.random.default_rng(0), [folder / file.parent.name / f"{file.stem}.bmp" for file in files]
    for file, copy, steps in zip(files, copies, cycle(condition)):
        copy.parent.mkdir(exist_ok=True)
        Image.fromarray(photographed(load_pixels(file), rng, **steps)).save(copy)
    return copies


def compare(benches: Sequence[Bench], files: Sequence[Path]) -> None:
    """The benches have the same images. The field's labels only score the estimates."""
    rows = []
    for condition in CONDITIONS:
        with tempfile.TemporaryDirectory() as folder:
            reading = benches[0].read(write_field(Path(folder), files, condition))
            print(f"{condition} is read as {reading.mixture()}", flush=True)
            for name, trial, tables in (each for bench in benches for each in bench.trials(reading)):
                table = tables["field"].set_index("quantity")
                true, (ours, low, high) = table["value"]["true_accuracy"], table.loc["accuracy"]
                confidence, clean = trial.field.confidence, trial.clean
                threshold = np.quantile(clean.confidence, np.mean(clean.labels != trial.labels))
                estimates = {
                    "ours": ours,
                    "confidence": confidence.mean(),
                    "ATC": np.mean(confidence >= threshold),
                }
                errors = {key: abs(value - true) for key, value in estimates.items()}
                rows.append({"model": name, **errors, "covered": low <= true <= high, "width": high - low})
                print(f"  {name}: {ours:.1%} ({low:.0%} to {high:.0%}), and truly {true:.1%}")
    table = pd.DataFrame(rows)
    print(
        (100 * table.groupby("model").mean()).round(1), f"No estimate: {table['ours'].isna().sum()}", sep="\n"
    )


@app.command()
def steel(out: Path, images: Path) -> None:
    """The models learn from the images of OUT. The other sources are dealt into a lab and a field."""
    others = other_sources(images.resolve(), out)
    lab, field = (others[others["source"] % 2 == side].groupby("label").head(50) for side in (0, 1))
    print(f"A lab of {len(lab)} images, and a field of {len(field)}")
    network = small_network(pd.read_csv(out / "manifest.csv"))
    bench = Bench(list(map(Path, lab["path"])), [network, out / "model.eyechart"], size=Frame().shape)
    compare([bench], list(map(Path, field["path"])))


def small_network(manifest: pd.DataFrame) -> Callable:
    """Three convolutions, trained on clean pictures at half the working size."""
    import torch
    from torch import nn

    torch.manual_seed(0)
    torch.set_num_threads(1)
    layers: list[nn.Module] = [nn.AvgPool2d(2)]
    for inputs, outputs in ((3, 12), (12, 24), (24, 32)):
        layers += [nn.Conv2d(inputs, outputs, 3, stride=2, padding=1), nn.BatchNorm2d(outputs), nn.ReLU()]
    labels, classes = pd.factorize(manifest["label"], sort=True)
    network = nn.Sequential(*layers, nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(32, len(classes)))
    pictures = np.stack([Frame()(load_pixels(path)) for path in manifest["path"]])
    inputs, targets = (
        torch.tensor(pictures[:, None] / 255).float().expand(-1, 3, -1, -1),
        torch.tensor(labels),
    )
    optimiser = torch.optim.AdamW(network.parameters())
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimiser, 0.01, total_steps=600)
    for step in range(600):
        rows = torch.randint(len(inputs), (32,))
        optimiser.zero_grad()
        nn.functional.cross_entropy(network(inputs[rows].flip(2 + step % 2)), targets[rows]).backward()
        optimiser.step()
        schedule.step()
    return network


@app.command()
def photos(network: Path, images: Path, out: Path) -> None:
    """A third of the photos each is the lab, the field, and what a shipped model learns animals from."""
    files, animals = find_images([images.resolve()]), {each.wordnet for each in imagenet()[:398]}

    def kind(file: Path) -> str:
        return "animal" if file.parent.name in animals else "thing"

    model = shipped(files[2::3], kind, out, "--modes", "camera")
    compare([Bench(files[::3], [network]), Bench(files[::3], [model], kind)], files[1::3])


def shipped(files: Sequence[Path], label: Callable[[Path], str], out: Path, *options: str) -> Path:
    out.mkdir(parents=True, exist_ok=True)
    pd.DataFrame({"path": files, "label": map(label, files)}).to_csv(sheet := out / "sheet.csv", index=False)
    command = [
        sys.executable,
        "-m",
        "eyechart",
        "run",
        sheet,
        "--out",
        out / "run",
        "--features",
        "scalespace+colour",
    ]
    subprocess.run([*command, *options], check=True, capture_output=True)
    return out / "run/model.eyechart"


@app.command()
def alarms(images: Path, foreign: list[Path], model: Path | None = None, trials: int = 20) -> None:
    """Half of the sources are the lab. An alarm is an unexplained field, a fault, or another mix."""
    manifest, _ = build_manifest(list_images(images.resolve()), Settings())
    lab, others = (manifest[manifest["source"] % 2 == side].groupby("label") for side in (0, 1))
    lab, others = lab.head(min(lab.size().min(), 50)), others.head(others.size().min())  # Equal classes.
    bench, raised = Bench(list(map(Path, lab["path"])), [model] if model else []), Counter()
    for seed in range(trials):
        reading = bench.read(list(map(Path, others["path"].sample(100, random_state=seed))))
        mix = any(tables["field_classes"]["other_mix"].any() for *_, tables in bench.trials(reading))
        faults = clear_faults(reading)
        raised.update({"unexplained": not reading.is_explained, "a fault": bool(faults), "another mix": mix})
        print(faults, flush=True)
    print(f"Of {trials} unchanged fields: { {name: int(count) for name, count in raised.items()} }")
    for folder in foreign:
        files = _files(folder)
        print(
            f"{folder.name}: {bench.read(files[:: max(len(files) // 60, 1)]).unexplained:.0%} unexplained",
            flush=True,
        )


def _files(folder: Path) -> list[Path]:
    listing = list_images(folder)
    return sorted(listing.root / each.path for each in listing.entries)


@app.command()
def dark(network: Path, pairs: Path) -> None:
    """The bright photos of the first half are the lab, and the dark ones of the second the field."""
    bright = sorted(pairs.glob("bright/*"), key=lambda file: int(file.stem))
    lab, twins = bright[: len(bright) // 2], bright[len(bright) // 2 + 3 :]
    field = [pairs / "dark" / file.name for file in twins]
    bench = Bench(lab, [network], lambda file: "")
    ((_, _, tables),) = bench.trials(reading := bench.read(field))
    (subject,), stops = (
        bench.subjects,
        [np.log2(light(load_pixels(a)) / light(load_pixels(b))) for a, b in zip(twins, field, strict=True)],
    )
    batches = [np.stack([subject.card.frame(load_pixels(file)) for file in each]) for each in (twins, field)]
    answers = [main_output(subject(batch), len(batch)).argmax(axis=1) for batch in batches]
    print(reading.mixture(), tables["field"].round(3), sep="\n")
    print(f"Truly {np.mean(stops):.2f} stops, and an agreement of {np.equal(*answers).mean():.1%}")


@app.command()
def distance(images: Path, out: Path) -> None:
    """Pose and light deal the pictures into a training set, a lab and a field. Only the field moves."""

    def taken(scale: int, *shots: int) -> list[Path]:
        return [
            file for shot in shots for file in sorted(images.resolve().glob(f"*/*scale_{scale}_im_{shot}*"))
        ]

    out.mkdir(parents=True, exist_ok=True)
    (out / "config.yaml").write_text("distinct_pattern: scale_\nfolds: 3\n")
    model = shipped(
        taken(1, 1, 5, 9), folder_of, out, "--modes", "camera", "--config", str(out / "config.yaml")
    )
    bench = Bench(taken(1, 2, 6, 7), [model])
    for scale in (1, 3, 5, 7):
        ((_, _, tables),) = bench.trials(reading := bench.read(taken(scale, 3, 4, 8)))
        print(
            f"{2 ** ((scale - 1) / 4):.2f} times as far",
            reading.mixture(),
            tables["field"][5:].round(2),
            sep="\n",
        )


if __name__ == "__main__":
    app()
