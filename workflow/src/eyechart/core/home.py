"""Where the workflow's own files are."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# A wheel carries the workflow inside the package; in a checkout the package lies inside the workflow.
ROOT = _PACKAGE / "_workflow" if (_PACKAGE / "_workflow").is_dir() else _PACKAGE.parents[2]
PRESETS = ROOT / "workflow" / "presets"
CAPTIONS = ROOT / "workflow" / "report"
