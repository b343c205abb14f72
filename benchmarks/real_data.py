"""Every figure in the docs that depends on how real images are split: python benchmarks/real_data.py DATA OUT

DATA holds a folder for each set that is named below. Name parts after OUT to measure only
those. Each part prints its figures into OUT/PART.txt, and a second call resumes the runs. The
last two parts need the extra `hub`.
"""

import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).parent
BACKBONE = ("--features", "hub:facebook/dinov2-small", "--modes", "blur,noise")
COUNTED = ("solar-cells", "imagenet", "kylberg6", "neu", "kth-tips")


def parts(data: Path, out: Path) -> Iterator[tuple[str, list[list[object]]]]:
    """The name of each part, and the arguments of its Python commands."""

    def run(images: str, name: str, *options: object) -> list[object]:
        return ["-m", "eyechart", "run", data / images, "--out", out / name, *options]

    def claims(images: str, name: str, *options: object) -> list[list[object]]:
        return [run(images, name, *options), [HERE / "claims.py", out / name]]

    def promises(name: str, *options: object) -> list[list[object]]:
        foreign = [data / each for each in ("imagenet", "kth-tips", "kylberg6")]
        scoring = [HERE / "unattended.py", out / name, data / "neu", *foreign]
        return [run("neu", name, "--sample", 240, *options), scoring]

    counting = [[HERE / "look_alikes.py", "sources", data / name] for name in COUNTED]
    tiles = [HERE / "look_alikes.py", "sources", data / "tiles", "--parts", data / "tile-parts.csv"]
    yield "neu", claims("neu", "neu", "--config", "kth-tips", "--", "--config", "block_levels=1,5,9")
    yield "kth-tips", claims("kth-tips", "kth-tips", "--config", "kth-tips")
    yield "shipped", [*promises("shipped"), [HERE / "camera.py", "steel", out / "shipped", data / "neu"]]
    shuffles = [HERE / "shuffles.py", out / "kylberg6"]
    yield "kylberg6", [*claims("kylberg6", "kylberg6", "--config", "kylberg6"), shuffles]
    yield "artcodes", claims("artcodes/samples.csv", "artcodes", "--config", "artcodes")
    yield "sources", [tiles, *counting]
    yield "objects", [run("objects", "objects", *BACKBONE[2:]), run("objects", "objects-backbone", *BACKBONE)]
    yield "backbone", promises("backbone", *BACKBONE)


if __name__ == "__main__":
    data, out = (Path(each).resolve() for each in sys.argv[1:3])
    out.mkdir(parents=True, exist_ok=True)
    for name, commands in parts(data, out):
        if name in (sys.argv[3:] or [name]):
            print(f"Measuring {name}", flush=True)
            with (out / f"{name}.txt").open("w") as figures:
                for command in commands:
                    subprocess.run([sys.executable, *map(str, command)], stdout=figures, check=True)
