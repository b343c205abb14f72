from eyechart.flow.job import Job

from pathlib import Path

from eyechart.data.listing import list_images
from eyechart.data.manifest import build_manifest
from eyechart.io.spreadsheet import to_csv
from eyechart.io.store import atomic, write_json, write_text

with Job(snakemake) as job:
    origin = Path(job.settings.path or job.input.images[0]).absolute()
    listing = list_images(origin, job.settings.columns.named, job.settings.class_depth or 1)
    manifest, facts = build_manifest(
        listing, job.settings, fitting=job.given.fitting, least_defects=job.given.least_defects
    )

    with atomic(job.output.manifest) as partial:
        manifest.to_parquet(partial)
    write_json(job.output.facts, facts)
    # A sheet may not divide a group.
    divided = manifest["source"].isin(manifest.loc[manifest["idle"], "source"])
    manifest["group"] = manifest["group"].mask(divided, manifest["known_group"])
    columns = ["path", "label", "group", "split", "width", "height", *["mask"] * any(manifest["mask"])]
    sheet = manifest.assign(label=manifest["kind"]).sort_values("name")[columns]
    write_text(job.output.sheet, to_csv(sheet))
