from eyechart.flow.job import Job

import pandas as pd

from eyechart.degrade.pictures import Pictures
from eyechart.evaluate.stream import screen
from eyechart.flow.tables import write_tables
from eyechart.parts.network import Network
from eyechart.repair.procedure import repair
from eyechart.store import write_json
from eyechart.subjects.kinds import Opener

with Job(snakemake) as job:
    opener = Opener.of_json(job.given.model, job.settings, job.threads)
    given = opener.given
    given.path = job.input.exported[0] if job.input.exported else given.path
    subject, network = opener.open(), Network(given.path)
    pictures = Pictures(job.read_image, subject.card.frame, job.settings, job.facts)
    screen(subject, pictures, (job.manifest["split"] == "train").to_numpy())

    feed = network.feed(given.mean, given.std, given.bgr)
    description = repair(network, feed, pictures, job.manifest, job.output.network, job.threads, job.progress)
    write_tables(job.output.tables, {"repair_routes": pd.DataFrame(description["routes"])})
    write_json(job.output.description, description)
