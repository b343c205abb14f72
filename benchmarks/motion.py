"""What training on the camera modes is worth: python benchmarks/motion.py IMAGES OUT

Two default runs on a sample of the images, with the default modes and with the papers' three. Both shipped
models are then tested under motion, on images of other sources.
"""

import subprocess
import sys
from pathlib import Path

import eyechart
from unseen import other_sources

TRAINING, TEST = 180, 600

if __name__ == "__main__":
    images, out = (Path(each).resolve() for each in sys.argv[1:])
    for name, options in {"default": [], "three": ["--modes", "blur,noise,scale"]}.items():
        command = ["run", images, "--sample", str(TRAINING), "--out", out / name, *options]
        subprocess.run([sys.executable, "-m", "eyechart", *command], check=True)
    other_sources(images, out / "default")[["path", "label", "group"]].to_csv(out / "unseen.csv")
    default, three = (out / name / "model.eyechart" for name in ("default", "three"))
    result = eyechart.test(
        default, out / "unseen.csv", baseline=three, modes=["motion"], relations=[], sample=TEST
    )
    print(result.tables["model_differences"].round(4).to_string())
    print(
        result.tables["model_levels"]
        .pivot_table("balanced_accuracy", "model", "strength", sort=False)
        .round(3)
        .to_string()
    )
