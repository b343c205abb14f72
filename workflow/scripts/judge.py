from eyechart.flow.data_job import DataJob
from eyechart.verify.breakdown import as_robustness, breakdown_tables
from eyechart.verify.tables import Verifier

with DataJob(snakemake) as job:
    settings, votes = job.settings, job.input.votes
    feature, classifier = settings.judged
    verifier = Verifier.of(job.truth, settings, job.cross_validated(classifier))
    found = verifier.tables(votes, settings.modes)
    found |= breakdown_tables(votes, settings.modes, job.truth, job.manifest["name"])
    job.write({f"model_{name}": table for name, table in found.items()})
    if classifier == "model":
        job.write({"robustness": as_robustness(found["levels"])}, feature=feature, classifier=classifier)
