from eyechart.flow.job import Job

from eyechart.classify.variant import Adaptable
from eyechart.core.tables import keyed, stacked
from eyechart.flow.files.features import FeatureStore
from eyechart.flow.files.tables import write_tables
from eyechart.papers.adaptation.study import run_experiments

with Job(snakemake) as job:
    store, parts = FeatureStore(job.input.features, job.input.measures), []
    for mode in job.settings.modes:
        samples, adaptable = store(job.pair.feature, mode, ()), Adaptable.of(mode, job.given.measures[mode])
        tables = run_experiments(job.pair, samples, job.manifest, job.folds, adaptable, job.settings)
        parts.append(keyed(tables, mode=mode, **job.pair.columns))
    write_tables(job.output.tables, stacked(parts))
