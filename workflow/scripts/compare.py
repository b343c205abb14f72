from eyechart.flow.job import Job

from eyechart.analysis.results import Recommendation
from eyechart.classify import Pair
from eyechart.classify.variant import PLAIN
from eyechart.core.predictions import ALL_LEVELS
from eyechart.core.tables import keyed, stacked
from eyechart.flow.files.predictions import load_predictions, vote_source
from eyechart.flow.files.tables import write_tables
from eyechart.io.store import read_json
from eyechart.papers.comparison import comparison_rows
from eyechart.rectify.nested import Selector
from eyechart.rectify.rule import fixed_rules

with Job(snakemake) as job:
    settings, choice, parts = job.settings, read_json(job.input.choice, Recommendation), []
    selector = Selector(job.truth, job.folds, settings.block_layout)
    pairs, chosen = job.given.pairs, (Pair(choice.feature, choice.classifier), choice.adaptation or PLAIN)
    load, shipped = vote_source(job.input.votes), load_predictions(job.input.shipped)[ALL_LEVELS]
    for mode in settings.modes:
        candidates = {(pair, variant): votes for pair in pairs for variant, votes in load(pair, mode).items()}
        rows = comparison_rows(candidates, shipped[mode].labels, chosen, fixed_rules(settings), selector)
        parts.append(keyed({"comparison": rows}, mode=mode))
    write_tables(job.output.tables, stacked(parts))
