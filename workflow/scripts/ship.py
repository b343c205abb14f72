from eyechart.flow.job import Job

from pathlib import Path

from eyechart.flow.files.features import FeatureStore
from eyechart.flow.files.models import save_fold_models, save_maps
from eyechart.flow.files.predictions import save_predictions, vote_source
from eyechart.flow.files.tables import write_tables
from eyechart.flow.pictures import job_pictures
from eyechart.io.store import write_json
from eyechart.model import save
from eyechart.model.export import export
from eyechart.model.recommend import Recommender
from eyechart.report.contents import EXPORTED
from eyechart.run.locating import Locating
from eyechart.run.shipping import Pipelines, ship

with Job(snakemake) as job:
    given, folds, pipelines = job.given, job.folds.first_repeat(), None
    if given.frame:
        store = FeatureStore(job.input.features, job.input.measures)
        recommender = Recommender(job.truth, folds, store, job.settings, job.threads)
        pipelines = Pipelines(recommender, given.pairs, vote_source(job.input.votes), given.frame)
    locating = Locating(given.local_features, job.truth, folds, job.manifest, job_pictures(job), job.threads)
    shipment = ship(pipelines, locating)
    save(shipment.model, job.output.model)
    if not shipment.recommendation.not_exported:
        export(shipment.model, Path(job.output.model).with_name(EXPORTED))
    save_fold_models(job.output.fold_models, [*shipment.fold_models, shipment.model])
    save_predictions(job.output.predictions, shipment.predictions)
    save_maps(job.output.maps, shipment.maps)
    write_json(job.output.choice, shipment.recommendation)
    write_tables(job.output.tables, shipment.tables)
