import ast
import os
import re
import subprocess
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BROUGHT_BY_OTHERS = {"werkzeug"}  # Flask's own.


def imported_modules():
    for file in (ROOT / "voicemind").rglob("*.py"):
        for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom):
                yield node.module.partition(".")[0]


def test_what_is_imported_is_declared_and_what_is_declared_is_imported():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
    requirements = project["dependencies"]
    declared = {re.match(r"[\w-]+", requirement)[0] for requirement in requirements}
    owners = packages_distributions()
    libraries = set(imported_modules()) - sys.stdlib_module_names - {"voicemind"}
    assert {owners[library][0].lower().replace("_", "-") for library in libraries} - BROUGHT_BY_OTHERS == declared


@pytest.mark.slow
def test_onnxruntime_keeps_no_usage_data_to_send_to_its_makers(tmp_path):
    env = {name: value for name, value in os.environ.items() if not name.startswith(("ORT_", "XDG_"))}
    program = "import voicemind, onnxruntime"
    subprocess.run([sys.executable, "-c", program], env=env | {"HOME": str(tmp_path)}, cwd=ROOT, check=True)
    assert list(tmp_path.iterdir()) == []
