from eyechart.flow.job import Job

from eyechart.core.tables import keyed, stacked
from eyechart.flow.files.predictions import load_entries
from eyechart.flow.files.tables import write_tables
from eyechart.papers.metamorphic.layouts import Layouts
from eyechart.papers.metamorphic.study_two import StudyTwo
from eyechart.rectify.rule import fixed_rules

with Job(snakemake) as job:
    settings, parts = job.settings, []
    layouts, rules = Layouts(settings.block_layout), fixed_rules(settings)
    study = StudyTwo(job.truth, job.manifest["name"], layouts, rules, settings.study.runs)
    for pair, file in zip(job.given.pairs, job.input.votes, strict=True):
        by_trees = {trees: votes for trees, (votes,) in load_entries(file)}
        parts.append(keyed(study.tables(by_trees, settings.study.analysis_trees), **pair.columns))
    write_tables(job.output.tables, stacked(parts))
