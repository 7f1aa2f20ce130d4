"""Prints the modules that a teacher's files import and that are not installed. It runs none of them.

Usage: survey.py FILE...
"""

from __future__ import annotations

import ast
import importlib.util
import os
import sys
from collections.abc import Iterator


def imports(node: ast.AST) -> Iterator[tuple[str, list[str]]]:
    """Each absolute import, with the names that it takes from its module."""
    for inner in ast.walk(node):
        if isinstance(inner, ast.Import):
            yield from ((alias.name, []) for alias in inner.names)
        elif isinstance(inner, ast.ImportFrom) and inner.module and not inner.level:
            yield inner.module, [alias.name for alias in inner.names]


def main() -> None:
    del sys.path[0]
    sys.tracebacklimit = 0
    paths = sys.argv[1:]
    own = {os.path.basename(path)[:-3] for path in paths} | {os.path.dirname(path).split("/")[0] for path in paths}
    found: list[tuple[str, list[str]]] = [("pytest", [])] if os.path.exists(".salto/pytest") else []
    for path in paths:
        with open(path, "rb") as source:
            found += imports(ast.parse(source.read(), path))
    for module, names in found:
        top = module.split(".")[0]
        if top not in own and top not in sys.modules and not importlib.util.find_spec(top):
            print("missing", module, *names)


main()
