from eyechart.classify import is_quick
from eyechart.classify.build import build_classifier
from eyechart.extract.samples import Shards
from eyechart.flow.data_job import DataJob
from eyechart.predict.crossval import cross_predict
from eyechart.predict.variant import variants_for
from eyechart.predict.votes import save_votes

with DataJob(snakemake) as job:
    settings, name = job.settings, job.wildcards.classifier
    classifier = build_classifier(name, settings.options[name], settings.seed, job.truth.positive)
    variants = {
        mode: variants_for(
            mode, settings.candidates, quick=is_quick(name), on_blocks=settings.train_on_blocks
        )
        for mode in settings.modes
    }
    shards = Shards(job.input.features, job.input.measures)
    ballots = cross_predict(
        classifier, shards, job.truth.labels, job.folds, variants, bool(settings.relations)
    )
    save_votes(job.output.votes, ballots)
