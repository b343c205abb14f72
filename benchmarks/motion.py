"""What training on the camera modes is worth: python benchmarks/motion.py IMAGES OUT

Two default runs on a sample of the images, with the default modes and with the papers' three. Both shipped
models are then tested under motion, on other images.
"""

import subprocess
import sys
from pathlib import Path

import pandas as pd

import eyechart

TRAINING, TEST = 180, 600

if __name__ == "__main__":
    images, out = (Path(each).resolve() for each in sys.argv[1:])
    for name, options in {"default": [], "three": ["--modes", "blur,noise,scale"]}.items():
        command = ["run", images, "--sample", str(TRAINING), "--out", out / name, *options]
        subprocess.run([sys.executable, "-m", "eyechart", *command], check=True)
    unseen = sorted(
        set(map(str, images.glob("*/*"))) - set(pd.read_csv(out / "default/manifest.csv")["path"])
    )
    pd.DataFrame({"path": unseen, "label": [Path(path).parent.name for path in unseen]}).to_csv(
        out / "unseen.csv"
    )
    default, three = (out / name / "model.eyechart" for name in ("default", "three"))
    result = eyechart.test(
        default, out / "unseen.csv", baseline=three, modes=["motion"], relations=[], sample=TEST
    )
    print(result.tables["model_differences"].round(4).to_string())
    print(
        result.tables["model_levels"]
        .pivot_table("accuracy", "model", "strength", sort=False)
        .round(3)
        .to_string()
    )
