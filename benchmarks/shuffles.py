"""How often `separation` falsely holds under 200 label shuffles: python benchmarks/shuffles.py DIR

DIR is a finished run with the feature lbp. Its sources are split into two classes at random, since a verdict
on many classes needs them all and hardly ever holds by chance.
"""

import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from eyechart.classify.build import build_classifier
from eyechart.classify.crossval import CrossValidation
from eyechart.core.blocks import Blocks
from eyechart.core.folds import make_folds
from eyechart.core.truth import Truth
from eyechart.evaluate.verdict import judge
from eyechart.flow.files.features import FeatureStore

SHUFFLES, ALPHA = 200, 0.05

if __name__ == "__main__":
    work = Path(sys.argv[1], "work")
    sources = pd.read_parquet(work / "manifest.parquet")["source"].to_numpy()
    files = (
        sorted(work.glob(f"{folder}/clean/*.npz"), key=lambda file: int(file.stem))
        for folder in ("features/lbp", "measures")
    )
    samples, rows = FeatureStore(*files)("lbp", "clean"), []
    for seed in range(SHUFFLES):
        labels = (np.random.default_rng(seed).permutation(sources.max() + 1) % 2)[sources]
        truth = Truth(labels, sources, ("negative", "positive"), positive=1)
        folds = make_folds(truth, np.zeros(len(labels), bool), folds=5, repeats=1, seed=seed)
        for name in ("lin", "nn"):
            predictions = CrossValidation(build_classifier(name), samples, truth, folds).outer()
            for allowance in (False, True):
                marked = replace(predictions, cross_validated=allowance)
                separation = judge(marked, truth, Blocks(), ALPHA)[0][0]
                rows.append((name, allowance, separation["verdict"] == "holds"))
    table = pd.DataFrame(rows, columns=["classifier", "allowing for folds", "holds"])
    print(table.groupby(["classifier", "allowing for folds"]).sum())
