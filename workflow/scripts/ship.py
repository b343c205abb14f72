from eyechart.flow.job import Job

import pandas as pd

from eyechart.classify import Pair
from eyechart.classify.build import configured_classifier
from eyechart.core.predictions import CLEAN, REPAIRED
from eyechart.degrade.framing import Frame
from eyechart.evaluate.inflation import inflation_rows
from eyechart.evaluate.levels import reliability_rows
from eyechart.evaluate.unattended import trust_tables
from eyechart.flow.kept import save_predictions, vote_source
from eyechart.flow.shelf import Shelf
from eyechart.flow.tables import write_tables
from eyechart.model import save
from eyechart.model.recommend import Recommender
from eyechart.model.shipment import assemble, describe, refit_table
from eyechart.store import write_json

with Job(snakemake) as job:
    shelf = Shelf(job.input.features, job.input.measures)
    recommender = Recommender(job.truth, job.folds.first_repeat(), shelf, job.settings)
    by_fold, final = recommender.choose(
        [Pair(*each) for each in job.given.pairs], vote_source(job.input.votes)
    )
    predictions = recommender.predict(by_fold)

    save(assemble(final, recommender, Frame(**job.given.frame), job.facts), job.output.model)
    save_predictions(job.output.predictions, predictions)
    write_json(job.output.choice, describe(final, predictions[REPAIRED], recommender))
    classifier = configured_classifier(final.pair.classifier, job.settings, job.truth)
    inflation = inflation_rows(classifier, shelf(final.pair.feature, CLEAN, ()), job.manifest, job.settings)
    tables = {
        "refit": refit_table(final, recommender, job.manifest["name"]),
        "reliability": pd.DataFrame(reliability_rows(predictions[REPAIRED], job.truth, job.settings.modes)),
        "inflation": pd.DataFrame(list(inflation) or {"look_alikes": [], "accuracy": [], "mcc": []}),
    }
    write_tables(job.output.tables, tables | trust_tables(recommender, by_fold, final))
