from eyechart.flow.job import Job

from eyechart.flow.files.features import FeatureStore
from eyechart.flow.files.models import save_fold_models
from eyechart.flow.files.predictions import save_predictions, vote_source
from eyechart.flow.files.tables import write_tables
from eyechart.io.store import write_json
from eyechart.model import save
from eyechart.model.recommend import Recommender
from eyechart.run.shipping import ship

with Job(snakemake) as job:
    store, votes = FeatureStore(job.input.features, job.input.measures), vote_source(job.input.votes)
    recommender = Recommender(job.truth, job.folds.first_repeat(), store, job.settings)
    shipment = ship(recommender, job.given.pairs, votes, job.manifest, job.given.frame, job.facts)
    save(shipment.model, job.output.model)
    save_fold_models(job.output.fold_models, [*shipment.fold_models, shipment.model])
    save_predictions(job.output.predictions, shipment.predictions)
    write_json(job.output.choice, shipment.recommendation)
    write_tables(job.output.tables, shipment.tables)
