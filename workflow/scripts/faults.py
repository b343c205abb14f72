from eyechart.flow.job import Job

from eyechart.blocks import Blocks
from eyechart.classify.build import configured_classifier
from eyechart.core.folds import sides_of, subsample_sides
from eyechart.evaluate.faults import FaultStudy, sound_and_dim
from eyechart.features.extractor import Extractor
from eyechart.flow.shards import original_reader
from eyechart.flow.tables import write_tables
from eyechart.papers.metamorphic import study_one
from eyechart.store import read_json

with Job(snakemake) as job:
    settings, choice, sides = job.settings, read_json(job.input.choice), sides_of(job.manifest)
    feature, name, original = choice["feature"], choice["classifier"], original_reader(job.input.originals)
    rows = subsample_sides(job.truth.labels, sides, settings.faults.images, 2 * settings.folds, settings.seed)
    extractor = Extractor(feature, settings.custom.own_features)
    samples = sound_and_dim((original(row)[None] for row in rows), extractor, Blocks.of(settings))
    study = FaultStudy(job.truth.take(rows), sides[rows], settings, {"paper": study_one.flags})
    table = study.run(configured_classifier(name, settings, job.truth), *samples)
    write_tables(job.output.tables, {"faults": table}, feature=feature, classifier=name)
