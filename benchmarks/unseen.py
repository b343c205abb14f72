"""The images of a folder that a run on a sample of it knows nothing of."""

from pathlib import Path

import pandas as pd

from eyechart.data.listing import list_images
from eyechart.data.manifest import build_manifest
from eyechart.settings.sections import Settings


def other_sources(images: Path, out: Path) -> pd.DataFrame:
    """The manifest of the whole folder, less every source of which the run in `out` has used a picture."""
    manifest, _ = build_manifest(list_images(images, {}), Settings())
    used = manifest["path"].isin(pd.read_csv(out / "manifest.csv")["path"])
    return manifest[~manifest["source"].isin(manifest.loc[used, "source"])].reset_index(drop=True)
