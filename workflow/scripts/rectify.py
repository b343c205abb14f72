from eyechart.blocks import Blocks
from eyechart.flow.data_job import DataJob, by_mode
from eyechart.predict.votes import load_votes
from eyechart.rectify.rule import fixed_rules
from eyechart.select.nested import Selector
from eyechart.select.repairs import repair_rows, without_adaptation

with DataJob(snakemake) as job:
    settings = job.settings
    rules = fixed_rules(settings.thresholds, settings.weights)
    selector = Selector(job.truth, job.folds, Blocks(**settings.blocks))
    repairs = by_mode(
        settings.modes, lambda mode: repair_rows(load_votes(job.input.votes, mode), rules, selector)
    )
    job.write({"repairs": repairs, "rectification": without_adaptation(repairs)}, **job.pair)
