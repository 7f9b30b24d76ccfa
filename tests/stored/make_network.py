"""Write a workspace with a network from the recourse lab, and its case: `python -m tests.stored.make_network N`."""

import shutil
import sys
import tempfile
from pathlib import Path

from contest_core.oversight import lab
from contest_core.recourse import rivals
from contest_core.workspace import panels
from tests.office import Office

with tempfile.TemporaryDirectory() as folder:
    office = Office(folder)
    rivals.RIVALS = 2
    panels.DRAWS = 2
    name = lab.keep_network(office.first, lab.world(office.first, on_toy=False), "age")
    office.file(office.applicant(735, model=name, threshold=0.99), {"duration": 6})
    office.workspace.database.engine.dispose()
    shutil.make_archive(str(Path(__file__).with_name(f"network-{sys.argv[1]}")), "zip", folder)
