import numpy as np

from eyechart.blocks import Blocks
from eyechart.flow.data_job import DataJob, by_pair
from eyechart.rectify.layouts import Layouts
from eyechart.rectify.rule import fixed_rules
from eyechart.rectify.study import StudyTwo

with DataJob(snakemake) as job:
    settings = job.settings
    rules, layouts = fixed_rules(settings.thresholds, settings.weights), Layouts(Blocks(**settings.blocks))
    study = StudyTwo(job.truth, job.manifest["name"], layouts, rules, settings.runs)

    def tables(path):
        with np.load(path) as votes:
            return study.tables({int(trees): votes[trees] for trees in votes.files}, settings.analysis_trees)

    job.write(by_pair(job.votes, tables))
