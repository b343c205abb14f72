from eyechart.blocks import Blocks
from eyechart.flow.data_job import DataJob, by_mode
from eyechart.rectify.rule import fixed_rules
from eyechart.select.comparison import comparison_rows, load_candidates
from eyechart.select.nested import Selector

with DataJob(snakemake) as job:
    settings = job.settings
    rules = fixed_rules(settings.thresholds, settings.weights)
    selector = Selector(job.truth, job.folds, Blocks(**settings.blocks))
    table = by_mode(
        settings.modes,
        lambda mode: comparison_rows(load_candidates(job.votes, mode), settings.configured, rules, selector),
    )
    job.write({"comparison": table})
