from eyechart.blocks import Blocks
from eyechart.extract.shard import describe_shard
from eyechart.flow.job import Job
from eyechart.parts.user_model import UserModel
from eyechart.predict.ask import as_describer
from eyechart.store import read_json, write_arrays

with Job(snakemake) as job:
    settings, given = job.settings, job.settings.model
    classes = sorted(read_json(job.input.facts)["classes"]) or None
    model = UserModel(given["path"], classes, given["classes"], given["mean"], given["std"])
    describe = as_describer(model, settings.size if given["resize_blocks"] else None)
    answers = describe_shard(job.input.images, describe, Blocks(**settings.blocks), given["block_levels"])
    write_arrays(job.output.answers, answers)
