from eyechart.blocks import Blocks
from eyechart.classify import is_quick
from eyechart.classify.build import build_classifier
from eyechart.degrade.ladder import plan_ladder
from eyechart.extract.samples import Shards, by_part
from eyechart.flow.data_job import DataJob
from eyechart.model import save
from eyechart.model.shipment import assemble, describe, refit_table
from eyechart.predict.variant import variants_for
from eyechart.predict.votes import save_votes
from eyechart.select.nested import Selector
from eyechart.select.recommend import Recommender
from eyechart.store import read_json, write_json

with DataJob(snakemake) as job:
    settings, truth, facts = job.settings, job.truth, read_json(job.input.facts)
    files = dict(zip(settings.parts, by_part(job.input.features, len(job.input.measures)), strict=True))
    recommender = Recommender(
        Selector(truth, job.folds.first_repeat(), Blocks(**settings.blocks)),
        settings.modes,
        settings.block_levels,
        lambda name: Shards([file for part in name.split("+") for file in files[part]], job.input.measures),
        lambda name: build_classifier(name, settings.options[name], settings.seed, truth.positive),
        lambda name: variants_for(
            "mixed", settings.candidates, quick=is_quick(name), on_blocks=settings.train_on_blocks
        ),
    )
    by_fold, final = recommender.choose(job.votes)
    ballots = recommender.score(by_fold, bool(settings.relations))

    ladder = plan_ladder("clean", settings.framing, settings.size, facts["smallest_side"])
    save(assemble(final, recommender, ladder, facts, settings.custom), job.output.model)
    save_votes(job.output.votes, ballots)
    write_json(job.output.choice, describe(final, ballots, recommender))
    job.write({"refit": refit_table(final, recommender, job.manifest)})
