"""Imports point one way, and the package leans on nothing but its three dependencies."""

import ast
import subprocess
import sys
from pathlib import Path

import scratchforest as sf

PACKAGE = Path(sf.__file__).parent
LAYERS = [
    "core",
    "tree sampling selection cost metrics data",
    "ensemble",
    "experiments worksheets",
    "report",
    "cli",
]
LEVEL = {name: level for level, names in enumerate(LAYERS) for name in names.split()}


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".") for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from ([*node.module.split("."), alias.name] for alias in node.names)


def test_a_package_imports_only_itself_and_lower_layers():
    wrong = [
        (path.name, ".".join(name))
        for package in LEVEL
        for path in (PACKAGE / package).rglob("*.py")
        for name in imports(path)
        if name[0] == "scratchforest"
        and name[1:2] not in ([package], [])
        and LEVEL.get(name[1], 9) >= LEVEL[package]
    ]
    assert wrong == []


def test_only_numpy_matplotlib_and_tqdm_are_imported():
    used = {name[0] for path in PACKAGE.rglob("*.py") for name in imports(path)}
    assert used - sys.stdlib_module_names == {"scratchforest", "numpy", "matplotlib", "tqdm"}


def test_peers_appear_only_in_checks_and_benchmarks():
    root = Path(__file__).parents[1]
    paths = [*root.glob("scripts/*.py"), *root.glob("tests/**/*.py")]
    assert {name[0] for path in paths for name in imports(path)} & {
        "sklearn",
        "imblearn",
        "scipy",
        "skrebate",
    } == set()


def test_every_public_name_loads_without_matplotlib():
    code = "import sys; from scratchforest import *; print('matplotlib' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "False\n"
