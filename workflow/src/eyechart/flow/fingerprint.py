"""A job's results also depend on things outside eyechart: users' models and parts, and the libraries."""

import functools
import hashlib
import uuid
from collections.abc import Iterable
from importlib import metadata

from eyechart.backends.beside import files_beside
from eyechart.backends.hub import HubFolder
from eyechart.backends.network import weight_files
from eyechart.io.filetypes import content_digest
from eyechart.settings.specs import Kind, kind_of, split_spec

# These libraries compute results. The runtimes matter only to the parts that use them.
LIBRARIES = (
    *("imagecodecs", "matplotlib", "numba", "numpy", "opencv-python-headless", "pandas", "pillow"),
    *("pillow-heif", "scikit-learn", "scipy", "statsmodels", "tifffile"),
)
RUNTIMES = {
    Kind.NETWORK: ("onnx", "onnxruntime", "onnxruntime-gpu"),
    Kind.HUB: ("timm", "torch", "torchvision", "transformers"),
}


def fingerprint(spec: str) -> str:
    """Digest the part's files. Nobody can know what a function reads, so its digest is new each time."""
    file, _ = split_spec(spec)
    match kind_of(spec):
        case Kind.FUNCTION:
            return uuid.uuid4().hex
        case Kind.HUB:
            return HubFolder(spec).revision
        case Kind.NETWORK:
            files = [file, *sorted(weight_files(file)), *files_beside(file).values()]
        case Kind.SAVED:
            files = [file]
    return hashlib.sha256("".join(map(content_digest, files)).encode()).hexdigest()


def library_versions(specs: Iterable[str] = ()) -> dict[str, str | None]:
    names = [*LIBRARIES, *(name for spec in specs for name in RUNTIMES.get(kind_of(spec), ()))]
    return {name: _version(name) for name in names}


@functools.cache
def _version(name: str) -> str | None:
    return next((package.version for package in metadata.distributions(name=name)), None)
