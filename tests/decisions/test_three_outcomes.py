"""Whatever counts many decisions tells a referral from a refusal."""

import io
import json
import warnings
from collections import Counter

import numpy as np
import pandas as pd
import pytest

from contest_core import open_workspace
from contest_core.desk.decisions import access_codes, decision_files
from contest_core.desk.models import model_versions
from contest_core.intervals import Share
from contest_core.judging.evidence.track_record import TrackRecord
from contest_core.models.decision import Decision, Fired
from contest_core.oversight import alike, audits, validation
from contest_core.workspace.people import lines_from
from tests.decisions.lender import CUTOFF, DERIVED, decided, write_files
from tests.lender import history
from tests.office import Office
from tests.pages import Visitor

PAST = decided(history())
LATER = decided(history(120, seed=3))
LOANS = LATER.drop(columns=["points", "outcome", "rules"])
BY_RULE = (LATER.rules != "").sum()
REFERRED = (LATER.outcome == "referred").sum()


@pytest.fixture
def office(init, folder, tmp_path):
    assert init("--derived", DERIVED, *write_files(tmp_path))[0] == 0
    return Office(folder)


def test_validation_counts_refusals_and_says_what_it_left_out(office, contest, folder, tmp_path, monkeypatch):
    LOANS.to_csv(file := tmp_path / "later.csv", index=False)
    by_score = LATER[(LATER.outcome == "refused") & (LATER.rules == "")]
    first = json.loads(contest("validate", file, "--json")[1].splitlines()[0])
    assert first["refusals"] == len(by_score)
    assert first["repaid"]["mean"] == (by_score.Outcome == "repaid").mean()
    assert first["left_out"] == {"by_rule": BY_RULE, "referred": REFERRED, "not_drawn": 0}
    said = f"{BY_RULE} refusals by a policy rule were left out"
    assert said in contest("validate", file)[1]
    with warnings.catch_warnings(record=True, action="always") as notes:
        table = open_workspace(folder).validate(LOANS)
    assert any(said in str(note.message) for note in notes)
    assert table.left_out_referred[0] == REFERRED
    monkeypatch.setenv("CONTEST_MODE", "desk")
    assert said in Visitor(token=office.token(office.first)).open("audit", view="Against outcomes").text


def test_a_validation_that_took_referrals_for_refusals_is_not_shown(office):
    result = validation.run(office.first, lines_from(LOANS))
    assert validation.latest(office.first) == result
    (office.workspace.deployment().folder / "validation.json").write_text(result.model_dump_json(exclude={"left_out"}))
    assert validation.latest(office.first) is None


def test_an_activation_tells_moves_into_the_band_and_accuracy_leaves_them_out(office, contest, tmp_path):
    stricter = ["--cutoff", CUTOFF + 20, "--policy", tmp_path / "policy.toml"]
    assert contest("models", "add", tmp_path / "card.csv", *stricter)[0] == 0
    decision_files.import_decisions(office.operator, lines_from(LOANS))
    test = PAST.iloc[office.workspace.dataset.split[1]]
    for told, table in zip(model_versions.consequences(office.admin, "v2"), (test, LATER), strict=True):
        moved = ((table.outcome == "approved") & (table.points < CUTOFF + 20)).sum()
        assert f"0 to an approval, {moved} to a referral, and 0 to a refusal" in told
    listed = model_versions.listing(office.admin)[0]
    settled = test[test.outcome != "referred"]
    assert listed.accuracy == ((settled.outcome == "approved") == (settled.Outcome == "repaid")).mean()
    assert listed.referred == len(test) - len(settled)


def test_the_audit_tells_a_waiting_referral_from_a_refused_one_and_gives_points(office):
    some = LATER.groupby("outcome").head(3)
    final = some.outcome.mask(some.index == some.index[some.outcome == "referred"][0], "refused")
    decision_files.import_decisions(office.operator, lines_from(LOANS.loc[some.index].assign(decision=final)))
    audits.run(office.first, audited := audits.portfolio(office.first))
    rows = pd.read_csv(io.BytesIO(audits.export(office.first, audited)))
    assert list(rows.lender_outcome) == list(final)
    assert list(rows.outcome) == list(some.outcome)
    assert list(rows.points) == pytest.approx(list(some.points))
    assert set(rows.model_name) == {"v1"}
    assert audits.result(office.first, audited).everyone.referred == 2


def test_the_same_error_counts_where_it_kept_somebody_out_of_the_band(office):
    decision_files.import_decisions(office.operator, lines_from(LOANS))
    refused = LATER[(LATER.outcome == "refused") & (LATER["Late payments"] == 3)]
    after = decided(refused.assign(**{"Late payments": 1}))[1:]
    assert Counter(after.outcome)["referred"] > 0
    code = access_codes.issue_codes(office.operator, [str(refused["Customer no"].iloc[0])])[0].code
    case = office.file(office.holder(office.enter(code)), {"Late payments": 1})
    found = alike.others(office.first, case.reference, case.claims[0].key)
    assert found.applications == list(after[after.outcome != "refused"]["Customer no"].astype(str))


def test_dissent_is_held_against_the_refusals_by_score_alone():
    scores = np.array([0.1, 0.45, 0.1, 0.9])
    rules = [(), (), (Fired("arrears", "In arrears."),), ()]
    made = [Decision(score, 0.5, "", None, fired, band=0.4) for score, fired in zip(scores, rules, strict=True)]
    record = TrackRecord(scores, np.zeros((3, 4)), np.array([False, True, True, True]))
    assert next(iter(record.refusals_by_dissent(made).values())) == Share(0, 1)
