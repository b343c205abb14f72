"""How a part is named: `FILE.onnx` or `FILE.py:FUNCTION`."""

import ast
import hashlib
from pathlib import Path

from eyechart.errors import InputError


def split_spec(spec: str) -> tuple[Path, str]:
    """The part's file, and its function ("" for a network)."""
    file, _, function = (spec, "", "") if spec.lower().endswith(".onnx") else spec.rpartition(":")
    if function and not (file.endswith(".py") and function.isidentifier()):
        raise InputError(f"{spec}: expected FILE.onnx or FILE.py:FUNCTION")
    return Path(file).expanduser(), function


def locate(spec: str, base: Path) -> str:
    """The spec with an absolute path, which must exist."""
    file, function = split_spec(spec)
    file = (base / file).resolve()
    if not file.is_file():
        raise InputError(f"{file}: no such file")
    return f"{file}:{function}" if function else str(file)


def fingerprint(spec: str) -> str:
    """A digest that changes with the part's file, or with the weights and modules that it names."""
    file, function = split_spec(spec)
    siblings = {path for path in file.parent.iterdir() if path.name.startswith(file.name)}
    files = _named_files(file, set()) if function else siblings
    states = [(str(path), path.stat().st_size, path.stat().st_ctime_ns) for path in sorted(files)]
    return hashlib.sha256(repr(states).encode()).hexdigest()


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
