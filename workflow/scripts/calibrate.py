from eyechart.adapt.calibration import calibration_rows
from eyechart.extract.samples import gather
from eyechart.flow.data_job import DataJob, by_mode

with DataJob(snakemake) as job:
    table = by_mode(
        job.settings.modes, lambda mode: calibration_rows(gather([job.input.measures], f"{mode}/whole"))
    )
    job.write({"measures": table})
