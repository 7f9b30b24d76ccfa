"""Write this version's workspace and backup, for later versions to open: `python -m tests.stored.make N`."""

import shutil
import sys
import tempfile
from pathlib import Path

from contest_core.services.desk import admin, disputes
from tests.office import PROOF, Office

with tempfile.TemporaryDirectory() as folder:
    office, here = Office(folder), Path(__file__).parent
    office.hire(office.first, office.second)
    admin.configure(office.admin, {"lender": {"name": "Test lender"}, "deadlines": {"country": "DE"}})
    for row, outcome in [(735, "overturned"), (929, "upheld"), (10, None)]:
        applicant = office.applicant(row, model="paper-shallow", threshold=0.8)
        claims = {"correct": {"checking_status": "A14"}, "other": "A new job.", "rules": office.home.starter_rules}
        case = office.file(applicant, **claims, statement="A test.", uploads=[PROOF])
        if outcome:
            office.rule(case, "accepted", ratio=1.2)
            office.decide(case, outcome)
        if outcome == "upheld":
            disputes.appeal(applicant, case.reference, "Please look again.")
    admin.erase(office.admin, case.reference)
    admin.back_up(office.admin, here / f"backup-{sys.argv[1]}.zip")
    office.home.database.engine.dispose()
    shutil.make_archive(str(here / f"workspace-{sys.argv[1]}"), "zip", folder)
