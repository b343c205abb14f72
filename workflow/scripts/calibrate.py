from eyechart.flow.job import Job

from eyechart.core.tables import keyed, stacked
from eyechart.flow.files.features import FeatureStore
from eyechart.flow.files.tables import write_tables
from eyechart.papers.adaptation.calibration import calibration_rows

with Job(snakemake) as job:
    store, modes = FeatureStore([], job.input.measures), job.settings.modes
    parts = (keyed({"measures": calibration_rows(store.measures(mode))}, mode=mode) for mode in modes)
    write_tables(job.output.tables, stacked(parts))
