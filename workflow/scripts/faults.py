from eyechart.classify.build import build_classifier
from eyechart.degrade.shards import read_rows
from eyechart.extract.extractor import Extractor
from eyechart.flow.data_job import DataJob
from eyechart.predict.folds import make_folds, subsample_sides
from eyechart.store import read_json
from eyechart.verify.faults import FaultStudy, sound_and_dim
from eyechart.verify.tables import Verifier

with DataJob(snakemake) as job:
    settings, choice = job.settings, read_json(job.input.choice)
    feature, name = choice["feature"], choice["classifier"]
    rows = subsample_sides(
        job.truth.labels, job.held_out, settings.faults["images"], 2 * settings.folds, settings.seed
    )
    verifier = Verifier.of(job.truth.take(rows), settings, job.cross_validated(name))
    images = read_rows(job.input.images, "clean", rows)
    samples = sound_and_dim(images, Extractor(feature, settings.custom), verifier.blocks)
    trials = [
        make_folds(
            verifier.truth, job.held_out[rows], folds=settings.folds, repeats=1, seed=settings.seed + trial
        )
        for trial in range(settings.faults["trials"])
    ]
    classifier = build_classifier(name, settings.options[name], settings.seed, job.truth.positive)
    table = FaultStudy(verifier, settings.auc).run(classifier, *samples, trials)
    job.write({"faults": table}, feature=feature, classifier=name)
