from eyechart.flow.job import Job

from eyechart.flow.files.features import layout_views
from eyechart.flow.files.predictions import save_entries
from eyechart.papers.metamorphic.runs import study_votes

with Job(snakemake) as job:
    views = layout_views(job.input.features, job.given.shards)
    by_trees = study_votes(job.wildcards.classifier, views, job.manifest, job.settings)
    save_entries(job.output.votes, [(trees, [votes]) for trees, votes in by_trees.items()])
