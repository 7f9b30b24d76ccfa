"""Compiled loops on disk: across versions, and between processes."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import contest_core
from contest_core.explainers.counterfactual import ahead
from contest_core.explainers.counterfactual.branch_and_bound import branch_and_bound
from contest_core.models import machine_code

PACKAGE = Path(contest_core.__file__).parent
LOOP = """from typing import NamedTuple
from contest_core.models.machine_code import compiled

class {name}(NamedTuple):
    size: int

@compiled
def doubled(box):
    return 2 * box.size

def run():
    print(doubled({name}(21)))
"""


def test_every_file_with_compiled_loops_is_listed():
    decorators = ("\n@compiled\n", "\n@helper\n", "\n@slow_to_compile\n", "\nfrom numba")
    found = [path for path in PACKAGE.rglob("*.py") if any(mark in path.read_text() for mark in decorators)]
    assert sorted(path.relative_to(PACKAGE).as_posix() for path in found) == sorted(machine_code.SOURCES)


def test_a_renamed_type_does_not_meet_the_old_versions_files(tmp_path):
    for source in machine_code.SOURCES:
        copy = tmp_path / "contest_core" / source
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(PACKAGE / source, copy)
    (tmp_path / "contest_core" / "__init__.py").touch()
    command = [sys.executable, "-B", "-c", "from contest_core.models.kernels import run; run()"]
    for name in ("Old", "New"):
        (tmp_path / "contest_core" / "models" / "kernels.py").write_text(LOOP.format(name=name))
        ended = subprocess.run(command, cwd=tmp_path, env=os.environ | {"PYTHONPATH": "."}, capture_output=True)
        assert ended.stdout.strip() == b"42", ended.stderr


def test_compiling_ahead_serves_a_real_search(workspace):
    workspace.assess(929)
    ahead.search_nothing()
    assert len(branch_and_bound.signatures) == 1
    assert machine_code.is_on_disk(branch_and_bound)
