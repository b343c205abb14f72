"""A digest that changes with a user's model or feature."""

import ast
import hashlib
from pathlib import Path

from eyechart.errors import InputError
from eyechart.parts.hub import HubFolder
from eyechart.parts.network import weight_files
from eyechart.parts.spec import Kind, kind_of, split_spec


def fingerprint(spec: str) -> str:
    """Covers the part's file, and the weights and modules that it names."""
    file, _ = split_spec(spec)
    match kind_of(spec):
        case Kind.HUB:
            return HubFolder(spec).revision
        case Kind.FUNCTION:
            files = _named_files(file, set())
        case Kind.NETWORK:
            files = {file, *weight_files(file)}
        case Kind.SAVED:
            files = {file}
    return hashlib.sha256("".join(map(content_digest, sorted(files))).encode()).hexdigest()


def content_digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def _named_files(script: Path, seen: set[Path]) -> set[Path]:
    """The script, the files that its string literals name, and likewise for neighbours that it imports."""
    seen.add(script)
    try:
        nodes = list(ast.walk(ast.parse(script.read_bytes())))
    except (SyntaxError, ValueError) as error:
        raise InputError(f"{script}: not valid Python: {error}") from None
    words = {node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)}
    words = {word for word in words if 0 < len(word.encode(errors="replace")) < 255 and word.isprintable()}
    folders = [script.parent, *(script.parent / word for word in words if (script.parent / word).is_dir())]
    seen.update(folder / word for folder in folders for word in words if (folder / word).is_file())
    for node in nodes:
        module = node.name if isinstance(node, ast.alias) else getattr(node, "module", None)
        neighbour = script.parent / f"{str(module).replace('.', '/')}.py"
        if module and neighbour.is_file() and neighbour not in seen:
            _named_files(neighbour, seen)
    return seen
