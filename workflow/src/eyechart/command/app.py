"""The command line. Each command imports what it needs, so that --help is quick."""

import argparse
import os
import sys
import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from pathlib import Path
from typing import Annotated, Any

import typer
from typer import Argument, Option

from eyechart import __version__
from eyechart.command.status import plain_errors
from eyechart.core.lifetime import expect_short_life

app = typer.Typer(add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)
Images = Annotated[list[Path], Argument(metavar="IMAGE...", help="Image files, or folders of them.")]
Intensity = Annotated[
    str | None, Option(metavar="BLACK,WHITE", help="These values in images of over 8 bits.")
]


def main() -> None:
    """Everything after `--` of `eyechart run` is Snakemake's."""
    expect_short_life()
    words = sys.argv[1:]
    end = words.index("--") if words[:1] == ["run"] and "--" in words else len(words)
    warnings.formatwarning = lambda message, *_, **__: f"Warning: {message}\n"
    with plain_errors():
        if words[:1] == ["run"] and "--help" not in words:
            _withdraw_outcomes(words[:end], words[end + 1 :])
        app(words[:end], prog_name="eyechart", obj=words[end + 1 :])


def _withdraw_outcomes(words: Sequence[str], snakemake_options: Sequence[str]) -> None:
    """This comes before the options are checked, since a mistake in them must not leave an earlier pass."""
    from eyechart.command.folder import withdraw_outcomes
    from eyechart.command.launch import only_looks

    parser = argparse.ArgumentParser(add_help=False, allow_abbrev=False)
    parser.add_argument("--out", type=Path, nargs="?")
    if (out := parser.parse_known_args(words)[0].out) and not only_looks(snakemake_options):
        withdraw_outcomes(out)


@app.callback(invoke_without_command=True)
def overview(version: Annotated[bool, Option("--version", help="Show the version.")] = False) -> None:
    """An eye test for image classifiers.

    Exit status: 0 done, 1 a check failed, 2 bad input or usage, 3 a job failed.
    """
    if version:
        print(f"eyechart {__version__}")


@app.command(epilog="Options after -- go to Snakemake.")
def run(
    context: typer.Context,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the results.")],
    data: Annotated[
        Path | None,
        Argument(
            help="A folder with a subfolder per class, or a CSV. Without it: the config's data, or the demo."
        ),
    ] = None,
    config: Annotated[
        str | None, Option(metavar="FILE", help="A config file, or the name of a preset.")
    ] = None,
    cores: Annotated[int | None, Option(min=1, show_default="all", help="How many jobs run at once.")] = None,
    modes: Annotated[
        str | None,
        Option(
            metavar="A,B",
            help="Of blur, noise, scale, motion, jpeg, dark, camera, mixed, defocus, square, dim, "
            "glare, cast, imagenet-c.",
        ),
    ] = None,
    field: Annotated[
        Path | None,
        Option(metavar="DIR", help="Pictures from production, whose faults are to be found."),
    ] = None,
    frost: Annotated[
        Path | None,
        Option(metavar="DIR", help="ImageNet-C's photographs of frost, if they cannot be downloaded."),
    ] = None,
    features: Annotated[
        str | None,
        Option(metavar="A,B", help="Of lbp, fra, hog, ecm, soh, topology, scalespace, colour, hub:ORG/NAME."),
    ] = None,
    classifiers: Annotated[
        str | None, Option(metavar="A,B", help="Of lin, stiff-lin, nn, knn, rf, svm.")
    ] = None,
    framing: Annotated[
        str | None,
        Option(metavar="HOW", help="resize the whole image, crop its middle, or centre: both in turn."),
    ] = None,
    size: Annotated[str | None, Option(metavar="PIXELS", help="The working size, or HEIGHT,WIDTH.")] = None,
    positive: Annotated[str | None, Option(metavar="LABEL", help="The positive one of two classes.")] = None,
    good: Annotated[
        str | None, Option(metavar="CLASS", help="The class of good parts. All others are defects.")
    ] = None,
    model: Annotated[
        list[str] | None,
        Option(
            metavar="M", help="FILE.onnx, FILE.py:FUNCTION, FILE.eyechart or hub:ORG/NAME. May be repeated."
        ),
    ] = None,
    baseline: Annotated[
        str | None, Option(metavar="M", help="The model in production, to compare with.")
    ] = None,
    repair: Annotated[
        bool, Option("--repair", help="Write repaired.onnx, and test it against the model.")
    ] = False,
    intensity: Intensity = None,
    sample: Annotated[int | None, Option(metavar="N", help="Use a seeded, stratified subset.")] = None,
    check: Annotated[bool, Option("--check", help="Exit with 1 if a demand of the check fails.")] = False,
    slurm: Annotated[bool, Option("--slurm", help="Submit the jobs to Slurm.")] = False,
) -> None:
    """Test a classifier, and write the report, the tables and a model."""
    from eyechart.command.folder import check_folder
    from eyechart.command.launch import Launch
    from eyechart.command.options import as_words, configure

    models = _without_none({"path": model and model[0], "others": model and model[1:], "baseline": baseline})
    flags: dict[str, Any] = {"modes": modes, "features": features, "classifiers": classifiers}
    flags |= {"framing": framing, "size": size, "positive": positive, "sample": sample, "field": field}
    flags |= {"intensity": intensity, "frost": frost, "model": models or None, "repair": repair or None}
    configured = configure(data, config, _without_none(flags | {"good": good}))
    words = as_words(data, {"config": config, **flags, "good": good, "model": model, "baseline": baseline})
    launch = Launch(
        configured | {"command": words}, config or "the options", out, cores, context.obj or [], check, slurm
    )
    check_folder(out, launch.plans)
    raise typer.Exit(launch.run())


@app.command()
def predict(
    model: Annotated[Path, Argument(help="A model.eyechart.")],
    images: Images,
    config: Annotated[
        str | None, Option(metavar="FILE", help="The config that defines your own features.")
    ] = None,
    intensity: Intensity = None,
    maps: Annotated[
        Path | None, Option(metavar="DIR", help="Save each image with the map of its defects drawn over it.")
    ] = None,
) -> None:
    """Classify images with a saved model. Writes CSV to standard output."""
    from dataclasses import replace

    from eyechart.model import load
    from eyechart.settings.layers import custom_features, prepared

    loaded = load(model, custom_features(config) if config else None)
    if intensity:
        black, white = prepared({"intensity": intensity}, Path(), "the options")["intensity"]
        loaded = replace(loaded, black=black, white=white)
    _write(loaded.rows(images, maps), loaded.columns + ["map"] * bool(maps))


@app.command()
def decode(
    images: Images,
    classic: Annotated[
        bool, Option("--classic", help="Only 5 regions of up to 6 blobs, with a checksum.")
    ] = False,
    doubtful: Annotated[
        bool, Option("--doubtful", help="Also give codes that look like an accident of the drawing.")
    ] = False,
    draw: Annotated[
        Path | None, Option(metavar="DIR", help="Save pictures of the regions and blobs.")
    ] = None,
) -> None:
    """Read Artcodes. Writes CSV to standard output, a row per distinct code in an image."""
    from eyechart.command.decode import decode_files

    _write(decode_files(images, classic=classic, doubtful=doubtful, drawings=draw), ["path", "code"])


@app.command()
def clean(folder: Annotated[Path, Argument(metavar="DIR", help="The results of a run.")]) -> None:
    """Delete a run's degraded images, which take most of its space. The results stay."""
    from eyechart.command.folder import clear_degraded

    print(f"Freed {clear_degraded(folder) / 1e6:,.0f} MB.")


def _without_none(options: Mapping[str, Any]) -> dict[str, Any]:
    return {key: value for key, value in options.items() if value is not None}


def _write(rows: Iterable[Mapping[str, Any]], columns: Sequence[str]) -> None:
    """Write CSV to standard output, each row as soon as it comes."""
    from eyechart.io.spreadsheet import to_line

    for values in chain([columns], ([row[column] for column in columns] for row in rows)):
        sys.stdout.buffer.write(os.fsencode(to_line(values)))
        sys.stdout.buffer.flush()
