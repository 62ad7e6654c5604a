"""A digest of what a source file does, for caches that must notice changed code."""

import ast
import hashlib
from collections.abc import Iterator
from pathlib import Path

_ROOTS = (Path(__file__).parents[1], Path(__file__).parents[2])


def fingerprint(*files: Path) -> str:
    """Comments, docstrings and layout don't count."""
    digest = hashlib.sha256()
    for file in files:
        tree = ast.parse(file.read_bytes())
        for node in ast.walk(tree):
            if isinstance(body := getattr(node, "body", None), list):
                body[:] = [line for line in body if not _is_docstring(line)]
        digest.update(ast.unparse(tree).encode())
    return digest.hexdigest()[:12]


def with_imports(file: Path) -> list[Path]:
    """This file, and every file of the project that it imports, directly or through others."""
    found, waiting = set(), [file]
    while waiting:
        if (path := waiting.pop()) not in found:
            found.add(path)
            waiting += _imported_by(path)
    return sorted(found)


def _is_docstring(line: ast.AST) -> bool:
    return isinstance(line, ast.Expr) and isinstance(line.value, ast.Constant)


def _imported_by(file: Path) -> Iterator[Path]:
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.ImportFrom) and node.module:
            names = [node.module, *(f"{node.module}.{name.name}" for name in node.names)]
            paths = (root / f"{name.replace('.', '/')}.py" for name in names for root in _ROOTS)
            yield from (path for path in paths if path.is_file())
