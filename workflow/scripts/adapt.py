from eyechart.adapt.sets import plan_experiments
from eyechart.adapt.study import run_experiments
from eyechart.classify import is_quick
from eyechart.classify.build import build_classifier
from eyechart.extract.samples import Shards
from eyechart.flow.data_job import DataJob

with DataJob(snakemake) as job:
    settings, name = job.settings, job.wildcards.classifier
    tables = run_experiments(
        build_classifier(name, settings.options[name], settings.seed, job.truth.positive),
        Shards(job.input.features, job.input.measures),
        job.truth,
        job.folds,
        plan_experiments(job.truth, job.manifest["part"].to_numpy(), job.held_out, settings.seed),
        modes=settings.modes,
        bins=settings.bins,
        overlaps=settings.overlaps,
        level_counts=settings.level_counts,
        quick=is_quick(name),
        seed=settings.seed,
    )
    job.write(tables, **job.pair)
