from eyechart.flow.job import Job

from dataclasses import replace
from pathlib import Path

import pandas as pd

from eyechart.backends.beside import files_beside
from eyechart.backends.network import Network
from eyechart.errors import InputError
from eyechart.flow.files.tables import write_tables
from eyechart.flow.pictures import job_pictures
from eyechart.io.store import write_json
from eyechart.repair.procedure import Repair
from eyechart.subjects.export import NOT_COPIED
from eyechart.subjects.kinds import Opener, stated_by
from eyechart.subjects.stream import screen

with Job(snakemake) as job:
    (model,) = job.given.models
    section = model.given
    section.path = job.input.exported[0] if job.input.exported else section.path
    subject = Opener(model, job.settings, job.threads).open()
    network = Network(section.path, job.threads, job.settings.model.device)
    pictures = replace(job_pictures(job), frame=subject.card.frame)
    screen(subject, pictures, job.column("label"), (job.manifest["split"] == "train").to_numpy())

    if not (normalisation := subject.card.normalisation):
        raise InputError(f"{model.name}: {NOT_COPIED}")
    repair = Repair(network, normalisation, pictures, job.manifest, job.threads, job.progress)
    description = repair.write(
        job.output.network,
        stated_by(network, bool(section.classes)).as_metadata() if files_beside(Path(network.path)) else {},
    )
    write_tables(job.output.tables, {"repair_routes": pd.DataFrame(description.routes)})
    write_json(job.output.description, description)
