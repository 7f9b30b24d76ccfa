"""Write a scorecard's connected desk, and an analyst's own rivals: `python -m tests.stored.make_connected N`."""

import json
import shutil
import sys
import tempfile
from pathlib import Path

import pytest
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from contest_core import create_workspace
from contest_core.cli.main import main
from contest_core.desk.access import keys
from contest_core.desk.casework import officer_steps, on_behalf, post, records
from contest_core.desk.decisions import access_codes, batches, decision_files, notices
from contest_core.desk.messages import webhooks
from contest_core.desk.upkeep import admin
from contest_core.workspace import panels
from contest_core.workspace.people import lines_from
from tests.decisions.lender import DERIVED, write_files
from tests.lender import INIT, history
from tests.notices import give_details
from tests.office import Office

HOOK = "http://127.0.0.1:9/never-called"
RECORD = {"Loan amount": 9000, "Income": 3100, "Debt ratio": 10, "Late payments": 0, "Job": "Office"}

with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryDirectory() as scratch:
    panels.RIVALS = panels.DRAWS = 2
    table = Path(scratch, "loans.csv")
    history().to_csv(table, index=False)
    command = ["init", "--data", table, *INIT, "--derived", DERIVED, *write_files(Path(scratch))]
    with pytest.raises(SystemExit, match="0"):
        main([*map(str, command), "--home", f"{folder}/card"])
    office = Office(f"{folder}/card")
    admin.configure(office.admin, {"lender": {"name": "Test lender"}})
    webhooks.add(office.admin, HOOK)
    decision_files.import_decisions(office.operator, lines_from([RECORD | {"id": "A", "decision": "refused"}]))
    seen = {"key": keys.add(office.admin, "loans", ["read"]), "record": RECORD}
    seen["code"] = access_codes.issue_codes(office.operator, ["A"])[0].code
    give_details(office)
    printable = notices.prepare(office.operator, "A")
    notices.issue(office.operator, [printable])
    seen["notice"] = printable.notice.model_dump(mode="json", include={"reasons", "dated"})
    seen["case"] = office.file(office.holder(office.enter(seen["code"])), {"Income": 4000}).reference
    case = office.rule(records.read(office.first, seen["case"]), "proof_requested")
    case = on_behalf.follow_up(office.first, case.reference, case.version, "answered", "Here.", office.first.today)
    officer_steps.write(office.first, case.reference, case.version, "A test message.")
    post.mark_posted(office.first, post.waiting(office.first)[0])
    seen["to_post"] = [owed.event for owed in post.waiting(office.first)]
    webhooks.rotate(office.admin, HOOK)
    decision_files.import_decisions(office.operator, lines_from([RECORD | {"id": "B"}]))
    batches.remove(office.admin, 2)
    office.workspace.database.engine.dispose()

    past = history()[["Loan amount", "Late payments", "Outcome"]]
    inputs = past.drop(columns="Outcome")
    trees = [DecisionTreeClassifier(max_depth=depth).fit(inputs, past.Outcome) for depth in (3, 2, 4)]
    for name, rivals in {
        "alike": trees[1:],
        "mixed": [trees[1], LogisticRegression().fit(inputs, past.Outcome)],
    }.items():
        create_workspace(past, target="Outcome", good="repaid", model=trees[0], rivals=rivals, home=f"{folder}/{name}")
        seen[name] = [rival.predict_proba(inputs[:1])[0, list(rival.classes_).index("repaid")] for rival in rivals]
    Path(folder, "seen.json").write_text(json.dumps(seen))
    shutil.make_archive(str(Path(__file__).with_name(f"connected-{sys.argv[1]}")), "zip", folder)
