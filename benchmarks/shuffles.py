"""How often `separation` falsely holds under 200 label shuffles: python benchmarks/shuffles.py DIR

DIR is a finished run with the feature lbp. Its sources are dealt into two classes at random, since a verdict
on many classes needs them all and hardly ever holds by chance.
"""

import sys
from pathlib import Path

import numpy as np
import pandas as pd

from eyechart.blocks import Blocks
from eyechart.classify.build import build_classifier
from eyechart.extract.samples import Shards
from eyechart.predict.crossval import CrossValidation
from eyechart.predict.folds import make_folds
from eyechart.predict.variant import Variant
from eyechart.scores import Truth
from eyechart.verify.verdict import judge

SHUFFLES, ALPHA = 200, 0.05

if __name__ == "__main__":
    work = Path(sys.argv[1], "work")
    sources = pd.read_parquet(work / "manifest.parquet")["source"].to_numpy()
    files = (
        sorted(work.glob(f"{folder}/*.npz"), key=lambda file: int(file.stem))
        for folder in ("features/lbp", "measures")
    )
    samples, rows = Shards(*files).load("clean"), []
    for seed in range(SHUFFLES):
        labels = (np.random.default_rng(seed).permutation(sources.max() + 1) % 2)[sources]
        truth = Truth(labels, sources, ("negative", "positive"), positive=1)
        folds = make_folds(truth, np.zeros(len(labels), bool), folds=5, repeats=1, seed=seed)
        for name in ("lin", "nn"):
            votes = CrossValidation(build_classifier(name), samples, labels, folds).outer(Variant())
            for allowance in (False, True):
                separation = judge(votes, truth, Blocks(), ALPHA, cross_validated=allowance)[0][0]
                rows.append((name, allowance, separation["verdict"] == "holds"))
    table = pd.DataFrame(rows, columns=["classifier", "allowing for folds", "holds"])
    print(table.groupby(["classifier", "allowing for folds"]).sum())
