from eyechart.flow.data_job import DataJob
from eyechart.report.examples import Examples
from eyechart.store import write_arrays
from eyechart.tables import of_pair, read_tables

with DataJob(snakemake) as job:
    settings, tables = job.settings, read_tables(*job.input.judged, *job.input.related)
    examples = Examples(job.input.images, job.manifest)
    arrays = [*examples.ladders(settings.modes), *examples.positive(settings.positive)]
    if job.input.judged:
        arrays += examples.failures(tables["model_failures"])
    if job.input.related:
        arrays += examples.offenders(
            of_pair(tables["invariance_images"], settings.judged), settings.relations
        )
    write_arrays(job.output.examples, arrays, compress=True)
