from eyechart.blocks import Blocks
from eyechart.classify.build import configured_classifier
from eyechart.core.folds import subsample_sides, test_side
from eyechart.evaluate.faults import FaultStudy, sound_and_dim
from eyechart.features.extractor import Extractor
from eyechart.flow.job import Job
from eyechart.flow.shards import original_reader
from eyechart.flow.tables import write_tables
from eyechart.papers.metamorphic import study_one
from eyechart.store import read_json

with Job(snakemake) as job:
    settings, choice, held_out = job.settings, read_json(job.input.choice), test_side(job.manifest)
    feature, name, original = choice["feature"], choice["classifier"], original_reader(job.input.originals)
    rows = subsample_sides(
        job.truth.labels, held_out, settings.faults.images, 2 * settings.folds, settings.seed
    )
    extractor = Extractor(feature, settings.custom.own_features)
    samples = sound_and_dim((original(row)[None] for row in rows), extractor, Blocks.of(settings))
    study = FaultStudy(job.truth.take(rows), held_out[rows], settings, {"paper": study_one.flags})
    table = study.run(configured_classifier(name, settings, job.truth.positive), *samples)
    write_tables(job.output.tables, {"faults": table}, feature=feature, classifier=name)
