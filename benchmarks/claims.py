"""The figures behind the two papers' claims, from finished runs: python benchmarks/claims.py DIR..."""

import sys
from pathlib import Path

import pandas as pd

MODES = ["blur", "noise", "scale"]
PAIR = ["feature", "classifier"]


def table(out: Path, name: str) -> pd.DataFrame:
    return pd.read_csv(out / "tables" / f"{name}.csv")


def texture_claims(out: Path) -> dict[str, object]:
    robustness = table(out, "robustness_summary").query("mode in @MODES")
    adaptive = (
        table(out, "adaptive")
        .query("mode in @MODES")
        .assign(points=lambda t: 100 * (t.adaptive - t.traditional))
    )
    full = adaptive[adaptive["levels"] == adaptive.groupby("mode")["levels"].transform("max")]
    accuracy = full.pivot(index=["mode", "feature"], columns="classifier", values=["traditional", "adaptive"])
    reduced = table(out, "reduction").query("mode in @MODES and subsets > 1")
    return {
        "relative, absolute robustness": 100 * robustness[["relative", "absolute"]].mean(),
        "cells, with relative above absolute": (
            len(robustness),
            (robustness.relative > robustness.absolute).sum(),
        ),
        "cells, with a gain, with a loss": (len(full), (full.points > 0).sum(), (full.points < 0).sum()),
        "significant gains by McNemar, by source": (
            ((full.mcnemar_p < 0.01) & (full.points > 0)).sum(),
            (full.gain_low > 0).sum(),
        ),
        "gain by classifier": full.groupby("classifier")["points"].mean(),
        "gain with equal-count bins": (100 * (full.equal_count - full.traditional))
        .groupby(full.classifier)
        .mean(),
        "gain by number of levels": adaptive.groupby("levels")["points"].mean(),
        "lin above nn, of 12": {
            way: (accuracy[way]["lin"] > accuracy[way]["nn"]).sum() for way in ("traditional", "adaptive")
        },
        "random reduction: mean gain, cells, clear gains": (
            100 * reduced.gain.mean(),
            len(reduced),
            (reduced.gain_low > 0).sum(),
        ),
    }


def marker_claims(out: Path) -> dict[str, object]:
    curves = table(out, "enhancement")
    return {
        "verdicts": table(out, "verification")
        .query("mode == 'clean'")
        .set_index([*PAIR, "relation"])[["effect", "verdict"]],
        "median p-values": table(out, "paper_tests").query("group == 'median'").set_index(PAIR),
        "metrics, at 30 trees": curves.query("trees in (0, 30)").set_index([*PAIR, "rectifier"])[
            ["recall", "mcc"]
        ],
        "MCC over trees": curves.query("trees > 0")
        .groupby(["feature", "rectifier"])["mcc"]
        .agg(["min", "max"]),
        "MCC over thresholds": table(out, "threshold_map").groupby(PAIR)["mcc"].agg(["min", "max"]),
        "net gain": table(out, "changes").groupby([*PAIR, "rectifier"])["net_gain"].first(),
        "MCC": table(out, "rectification")
        .query("rectifier == 'none'")
        .set_index([*PAIR, "mode"])
        .filter(like="mcc"),
        "shortcut": table(out, "shortcut").set_index("sees").filter(like="mcc"),
    }


def own_claims(out: Path) -> dict[str, object]:
    mcc = table(out, "rectification").pivot(index=["mode", *PAIR], columns="rectifier", values="mcc")
    good = mcc[mcc["none"] > 0.5]
    return {
        f"worst change of MCC, over {len(good)} cells above 0.5": good.sub(good["none"], axis=0).min(),
        "mean change": good.sub(good["none"], axis=0).mean(),
        "comparison": table(out, "comparison")
        .set_index(["mode", "pipeline"])
        .filter(regex="balanced|^mcc$|feature"),
        "shipped": table(out, "model_scores").set_index(["mode", "training"]).filter(like="balanced"),
        "clean images": table(out, "model_levels")
        .query("mode == 'clean'")
        .set_index("training")
        .filter(like="balanced"),
        "faults": table(out, "faults").set_index("fault").filter(regex="loss|flagged"),
    }


if __name__ == "__main__":
    for out in map(Path, sys.argv[1:]):
        papers = marker_claims if (out / "tables/enhancement.csv").exists() else texture_claims
        for name, value in (papers(out) | own_claims(out)).items():
            shown = value.round(3).to_string() if isinstance(value, pd.Series | pd.DataFrame) else value
            print(f"## {out.name}: {name}\n{shown}")
