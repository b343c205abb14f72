"""A digest of the library code that a rule uses, since Snakemake follows only the script itself."""

import ast
import functools
import hashlib
from collections.abc import Iterator
from pathlib import Path

from eyechart.core.home import ROOT

_SOURCE = Path(__file__).parents[2]
# These files import much of the library only lazily, so their imports are not followed.
_LAZY_PACKAGES = [_SOURCE / package / "__init__.py" for package in ("eyechart", "eyechart/degrade")]


@functools.cache
def code_digest(script: str, modules: tuple[str, ...] = ()) -> str:
    """Digest all that the script imports, at any depth, and the `modules` that it loads by name."""
    pending = [ROOT / "workflow" / "scripts" / f"{script}.py"]
    pending += [file for name in modules for file in _files(name)]
    seen: set[Path] = set()
    while pending:
        if (file := pending.pop()) not in seen and file not in _LAZY_PACKAGES:
            seen.add(file)
            pending += _imported(file)
    templates = {template for file in seen for template in file.parent.glob(f"{file.stem}.*")}
    digests = sorted(hashlib.sha256(file.read_bytes()).digest() for file in seen | templates)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:16]


@functools.cache
def _imported(file: Path) -> list[Path]:
    names = []
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            names += [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names += [f"{node.module}.{alias.name}" for alias in node.names]
    return [file for name in names if name.startswith("eyechart") for file in _files(name)]


def _files(dotted: str) -> Iterator[Path]:
    """Yield the files that run when a name is imported: its module, and the packages above it."""
    path = _SOURCE
    for word in dotted.split("."):
        path /= word
        yield from (file for file in (path / "__init__.py", path.with_suffix(".py")) if file.is_file())
