from eyechart.degrade.shards import RELATED
from eyechart.flow.job import Job
from eyechart.predict.ask import gather_answers
from eyechart.predict.votes import PLAIN, Folds, Votes, save_votes

with Job(snakemake) as job:
    folds = Folds.load(job.input.folds)
    modes = job.settings.modes + [RELATED] * bool(job.settings.relations)
    ballots = {
        mode: {PLAIN: Votes.of_fixed_model(gather_answers(job.input.answers, mode), folds)} for mode in modes
    }
    save_votes(job.output.votes, ballots)
