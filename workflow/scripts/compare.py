from eyechart.flow.job import Job

from eyechart.blocks import Blocks
from eyechart.classify import Pair
from eyechart.core.predictions import REPAIRED
from eyechart.core.tables import keyed, stacked
from eyechart.flow.kept import load_predictions, vote_source
from eyechart.flow.tables import write_tables
from eyechart.papers.comparison import comparison_rows
from eyechart.rectify.nested import Selector
from eyechart.rectify.rule import fixed_rules
from eyechart.store import read_json

with Job(snakemake) as job:
    settings, choice, parts = job.settings, read_json(job.input.choice), []
    selector = Selector(job.truth, job.folds, Blocks.of(settings))
    pairs = [Pair(*each) for each in job.given.pairs]
    votes, shipped = vote_source(job.input.votes), load_predictions(job.input.shipped)[REPAIRED]
    for mode in settings.modes:
        candidates = {(pair, variant): cast for pair in pairs for variant, cast in votes(pair, mode).items()}
        rows = comparison_rows(candidates, shipped[mode].labels, choice, fixed_rules(settings), selector)
        parts.append(keyed({"comparison": rows}, mode=mode))
    write_tables(job.output.tables, stacked(parts))
