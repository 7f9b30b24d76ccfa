"""Write this version's workspaces and backup, for later versions to open: `python -m tests.stored.make N`."""

import shutil
import sys
import tempfile
from pathlib import Path

import pytest

from contest_core.cli.main import main
from contest_core.desk.casework import disputes, officer_steps
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.desk.models import model_versions
from contest_core.desk.upkeep import admin
from contest_core.journey.editing import Editing
from contest_core.oversight.fairness import referrals, reviews
from contest_core.schema import Condition
from contest_core.workspace import panels
from tests.lender import INIT, history
from tests.office import PROOF, Office

with tempfile.TemporaryDirectory() as folder:
    office = Office(folder)
    here = Path(__file__).parent
    office.hire(office.first, office.second)
    admin.configure(office.admin, {"lender": {"name": "Test lender"}, "deadlines": {"country": "DE"}})
    admin.configure(office.admin, {"undisputed_retention_months": 120})
    for row, outcome in [(735, "overturned"), (929, "upheld"), (10, None)]:
        applicant = office.applicant(row, model="paper-shallow", threshold=0.8)
        claims = {"correct": {"checking_status": "A14"}, "other": "A new job.", "rules": office.workspace.starter_rules}
        case = office.file(applicant, **claims, statement="A test.", uploads=[PROOF])
        journey = journey_by_code(applicant)
        Editing(journey).correct("duration", 6)
        Editing(journey).try_out("age", 50)
        case = disputes.amend(applicant, case.reference, journey.to_file)
        officer_steps.write(office.first, case.reference, case.version, "A test message.")
        if outcome:
            office.rule(case, "accepted", ratio=1.2)
            office.decide(case, outcome)
        if outcome == "upheld":
            disputes.appeal(applicant, case.reference, "Please look again.")
    model_versions.activate(office.admin, "paper-shallow")
    referrals.refer(office.first, case.reference, "biased")
    course = reviews.resume(office.first, reviews.start(office.first, [Condition(field="age", at_most=25)]).number)
    for answer in ("wrong", "biased", "other_fields"):
        course = reviews.answer(office.first, course, answer, ["duration"])
    admin.erase(office.admin, case.reference)
    admin.back_up(office.admin, here / f"backup-{sys.argv[1]}.zip")
    office.workspace.database.engine.dispose()
    shutil.make_archive(str(here / f"workspace-{sys.argv[1]}"), "zip", folder)

with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as scratch:
    panels.RIVALS = panels.DRAWS = 2
    table = Path(scratch, "loans.csv")
    history().to_csv(table, index=False)
    decided = Path(scratch, "decided.csv")
    history(5, seed=1).to_csv(decided, index=False)
    process = Path(scratch, "process.toml")
    process.write_text("[families.forest]\nn_estimators = 10\nmax_leaf_nodes = 8")
    for command in [
        ["init", "--data", table, *INIT, "--evidence", "Grade", "--process", process],
        ["models", "add", "--model-function", "tests.lender:score", "--process", process],
        ["decisions", "import", decided],
    ]:
        with pytest.raises(SystemExit, match="0"):
            main([*map(str, command), "--home", folder])
    office = Office(folder)
    for row, model in [(10, "v1"), (11, "v2")]:
        office.file(office.applicant(row, model=model, threshold=0.99), {"Debt ratio": 12})
    office.workspace.database.engine.dispose()
    shutil.make_archive(str(here / f"own-{sys.argv[1]}"), "zip", folder)
