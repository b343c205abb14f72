from eyechart.classify.build import build_classifier
from eyechart.extract.samples import Samples, by_part, gather
from eyechart.flow.data_job import DataJob
from eyechart.predict.folds import make_folds
from eyechart.rectify.study_votes import study_votes
from eyechart.store import write_arrays

with DataJob(snakemake) as job:
    settings, name = job.settings, job.wildcards.classifier
    classifier = build_classifier(name, settings.options[name], settings.seed, job.truth.positive)
    samples = Samples.of_views(gather(by_part(job.input.features, settings.shards), "views"))
    runs = max(settings.runs, settings.analysis_runs)
    folds = make_folds(job.truth, job.held_out, folds=settings.folds, repeats=runs, seed=settings.seed)
    votes = study_votes(
        classifier, samples, job.truth.labels, folds, settings.trees if name == "rf" else None
    )
    write_arrays(job.output.votes, votes, compress=True)
