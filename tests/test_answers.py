import numpy as np
import pandas as pd

from eyechart.predict.votes import PLAIN, Votes, save_votes
from eyechart.report.answers import answers
from eyechart.report.summary import find_breaks
from eyechart.scores import Truth
from eyechart.verify.breakdown import breakdown_tables


def test_losing_a_rare_class_is_a_break(tmp_path):
    labels = np.repeat([0, 1], [960, 40])
    votes = np.column_stack([labels, labels, 0 * labels])[None, :, :, None]
    save_votes(tmp_path / "votes", {"clean": {PLAIN: Votes(votes[:, :, :1])}, "blur": {PLAIN: Votes(votes)}})
    truth = Truth(labels, np.arange(1000), ("good", "cracked"))
    tables = breakdown_tables(tmp_path / "votes", ["clean", "blur"], truth, pd.Series(range(1000)))
    summary = dict.fromkeys(["verdicts", "invariance", "repairs", "recommended"], ()) | {
        "judged": "model",
        "scores": tables["scores"].to_dict("records"),
        "breaks": find_breaks(tables["levels"], "training"),
        "class_breaks": find_breaks(tables["class_levels"], "label"),
    }
    assert answers(summary)["Where does it break?"][1] == (
        "blur: no clear fall up to level 3 (sigma 1 px), from 100.0% to 96.0%. "
        "The class cracked alone falls off at level 3 (sigma 1 px), from 100.0% to 0.0%."
    )
