"""The rules of docs/architecture.md that the linters do not hold."""

import ast
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

PACKAGE = Path(__file__).parents[1] / "voicemind"
SOURCE = {file.relative_to(PACKAGE).as_posix(): ast.parse(file.read_bytes()) for file in PACKAGE.rglob("*.py")}


def module_of(file):
    return f"voicemind.{file.removesuffix('.py').removesuffix('/__init__').replace('/', '.')}"


def imported_by(tree):
    """Every module that is named in an import, wherever that stands: in a function, or under TYPE_CHECKING."""
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
            yield from (name if name in MODULES else node.module for name in names)


MODULES = {module_of(file): tree for file, tree in SOURCE.items()}


def test_no_modules_import_each_other_in_a_circle():
    imports = {name: MODULES.keys() & set(imported_by(tree)) for name, tree in MODULES.items()}
    assert len(list(TopologicalSorter(imports).static_order())) == len(MODULES)  # It raises at a circle, and names it.


def test_the_table_keeps_no_clock_and_no_thread():
    used = {
        name for module, tree in MODULES.items() if module.startswith("voicemind.table") for name in imported_by(tree)
    }
    assert used & {"time", "datetime", "threading", "asyncio"} == set()


def test_no_two_classes_have_the_same_name():
    names = Counter(node.name for tree in SOURCE.values() for node in tree.body if isinstance(node, ast.ClassDef))
    assert [name for name, count in names.items() if count > 1] == []
