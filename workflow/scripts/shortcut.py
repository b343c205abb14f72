from eyechart.degrade.shards import read_mode
from eyechart.flow.data_job import DataJob
from eyechart.verify.shortcut import shortcut_table

with DataJob(snakemake) as job:
    images = (image for shard in job.input.images for image in read_mode(shard, "clean"))
    job.write({"shortcut": shortcut_table(job.manifest, images, job.truth, job.folds, job.settings.seed)})
