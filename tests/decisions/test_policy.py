"""The whole decision through commands, desk and pages."""

import io
import json

import pandas as pd
import pytest

from contest_core import open_workspace
from contest_core.desk.casework import downloads
from contest_core.desk.decisions import access_codes, decision_files, principal_reasons
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.errors import InputError
from contest_core.journey.editing import Editing
from contest_core.oversight import audits
from contest_core.workspace.people import lines_from
from tests.decisions.lender import CUTOFF, DERIVED, POLICY, decided, write_files
from tests.lender import history
from tests.office import Office, pdf_text
from tests.pages import Visitor

PAST = decided(history())
NEW = decided(history(80, seed=3)).drop(columns="Outcome")
FILE = NEW.drop(columns=["points", "outcome", "rules"])


@pytest.fixture
def lender(init, folder, tmp_path):
    code, _, told = init("--derived", DERIVED, *write_files(tmp_path))
    assert code == 0, told
    assert f"“arrears” would refuse {PAST.rules.str.contains('arrears').sum()} of the 500" in told
    return open_workspace(folder)


def test_decisions_equal_a_plain_computation_and_advice_clears_the_rules(lender, contest, tmp_path):
    FILE.to_csv(tmp_path / "new.csv", index=False)
    scored = pd.read_csv(io.StringIO(contest("score", tmp_path / "new.csv")[1]), keep_default_na=False)
    assert set(NEW.outcome) == {"approved", "referred", "refused"}
    assert scored[["outcome", "rules"]].equals(NEW[["outcome", "rules"]])
    assert scored.points.to_numpy() == pytest.approx(NEW.points)
    assert list(scored.approved) == list(NEW.outcome == "approved")
    some = NEW.groupby(["outcome", "rules"]).head(2)
    for (_, person), result in zip(some.iterrows(), lender.assess(applicant=FILE.loc[some.index]), strict=True):
        assert result["failed"] == []
        assert result["verdict"]["missing"] == []
        assert result["decision"]["outcome"] == person.outcome
        assert ";".join(result["decision"]["rules"]) == person.rules
        assert ("A person decides" in str(result)) == (person.outcome == "referred")
        assert result["counterfactuals"][0]["proven_nearest"]
        for found in result["counterfactuals"]:
            assert "burden" not in found["changes"]
            after = decided(pd.DataFrame([person.to_dict() | found["changes"]])).outcome[0]
            assert (after == "approved") != (person.outcome == "approved")


def test_no_vote_overturns_a_rule_but_a_correction_does_and_the_letter_says_why(lender, folder):
    good = {"Loan amount": 9000, "Income": 3100, "Debt ratio": 10, "Late payments": 0, "Job": "Office"}
    result = lender.assess(applicant=good)
    assert result["decision"]["points"] == 464.5
    assert result["decision"]["rules"] == ["burden"]
    assert result["multiplicity"]["approve"] == 0
    assert result["verdict"]["if_proven"] == result["verdict"]["level"]
    assert "Refused by the lender's policy, whatever the score: The loan is over 2.5" in " ".join(str(result).split())
    assert lender.assess(applicant=good, correct={"Income": 4000})["verdict"]["if_proven"] == "epistemic"
    with pytest.raises(InputError, match="Loan amount and Income"):
        lender.assess(applicant=good, correct={"burden": 1})

    office = Office(folder)
    decision_files.import_decisions(office.operator, lines_from([good | {"id": "A", "decision": "refused"}]))
    applicant = office.holder(office.enter(access_codes.issue_codes(office.operator, ["A"])[0].code))
    office.decide(case := office.rule(office.file(applicant, {"Income": 4000}), "accepted"), "overturned")
    letter = pdf_text(downloads.letter(office.first, case.reference))
    assert "A policy rule refuses, whatever the score: The loan is over 2.5 times your income." in letter
    assert "no policy rule refuses" in letter
    assert "alone decided" not in letter


def test_a_referral_is_no_refusal_until_a_person_has_refused(lender, folder):
    desk = Office(folder).operator
    waiting = NEW[NEW.outcome == "referred"]
    imported = decision_files.import_decisions(desk, lines_from(FILE.assign(decision=NEW.outcome)))
    assert sorted(imported.refused) == sorted(NEW[NEW.outcome == "refused"]["Customer no"].astype(str))
    first = str(waiting["Customer no"].iloc[0])
    with pytest.raises(InputError, match="yet to decide"):
        access_codes.issue_codes(desk, [first])
    audits.run(desk, audited := audits.portfolio(desk))
    totals = audits.result(desk, audited).everyone
    assert totals.refused == len(imported.refused)
    assert totals.mismatches == 0

    later = FILE.loc[waiting.index[:2]].assign(decision=["refused", "approved"])
    assert decision_files.import_decisions(desk, lines_from(later)).notes == []
    assert first in access_codes.refused_without_code(desk)
    office = Office(folder)
    case = office.file(office.holder(office.enter(access_codes.issue_codes(desk, [first])[0].code)))
    office.decide(case, "upheld")
    assert "left the decision to a person" in pdf_text(downloads.letter(office.first, case.reference))


def test_a_faulty_or_hostile_policy_is_refused_by_name_and_changes_nothing(lender, contest, tmp_path):
    before = contest("models", "list", "--json")[1]
    assert json.loads(before)["policy"]["refer"] == {"from": 370}
    for text, told in {
        POLICY.replace("late_payments", "late_payment"): "Late payments",
        POLICY.replace(">= 4", "+ 4"): "A comparison is needed",
        POLICY.replace(">= 4", ">= 0"): "every past application",
        POLICY.replace("late_payments >= 4", "__import__('os').getpid() > 0"): "arrears",
        POLICY.replace('name = "burden"', 'name = "arrears"'): "arrears",
        POLICY.replace("from = 370", "from = 0.45"): "in points",
        POLICY.replace("from = 370", "from = nan"): "from",
        POLICY.replace("reason", "reson"): "reson",
        "a = " + "[" * 50_000: "policy.toml",
        "#" * 300_000: "policy.toml",
    }.items():
        (policy := tmp_path / "policy.toml").write_text(text)
        code, _, error = contest("models", "add", tmp_path / "card.csv", "--cutoff", 390, "--policy", policy)
        assert code == 2, error
        assert told in error, error
    assert contest("models", "list", "--json")[1] == before


def test_formulas_stay_with_a_new_table_and_a_column_that_contradicts_one_is_named(lender, init, folder):
    assert "burden" in init("--no-model", table=history(seed=1))[1]
    code, _, error = init("--no-model", "--derived", DERIVED, table=history().assign(burden=history().Age / 10))
    assert code == 2
    assert "differs from the formula" in error
    with pytest.warns(UserWarning, match="burden"):
        assert list(lender.score(FILE.assign(burden=0.1)).outcome) == list(NEW.outcome)


def test_a_correction_into_the_band_is_a_ground_and_a_rules_edge_is_no_fault(lender):
    ruled = {"Loan amount": 5100, "Income": 2000, "Debt ratio": 30, "Late payments": 0, "Job": "NA"}
    result = lender.assess(applicant=ruled, correct={"Loan amount": 4000})
    assert result["decision"]["points"] == 384.1
    assert result["verdict"]["if_proven"] == "epistemic"
    assert "no policy rule refuses" in result["findings"][0]["summary"]
    assert result["findings"][0]["numbers"]["smallest_sets"] == [["Loan amount"]]
    edge = lender.assess(applicant=ruled | {"Loan amount": 5001, "Debt ratio": 10})
    assert edge["counterfactuals"][0]["distance"] < 0.01
    assert "continuity" not in [finding["ground"] for finding in edge["findings"]]


def test_a_divisor_of_zero_is_no_way_past_a_rule(lender):
    with pytest.raises(InputError, match="Income: the lender divides by this"):
        lender.assess(applicant=FILE.iloc[0], correct={"Income": 0})
    assert lender.assess(applicant=FILE.iloc[0], correct={"Late payments": 0})["failed"] == []


def test_an_edit_that_lifts_only_the_score_is_not_told_as_the_persons_own(lender, folder, monkeypatch):
    monkeypatch.setenv("CONTEST_MODE", "desk")
    weak = {"Loan amount": 900, "Income": 1000, "Debt ratio": 40, "Late payments": 4, "Job": "NA"}
    office = Office(folder)
    decision_files.import_decisions(office.operator, lines_from([weak | {"id": "A"}]))
    token = office.enter(access_codes.issue_codes(office.operator, ["A"])[0].code)
    editing = Editing(journey_by_code(office.holder(token)))
    for name, value in {"Income": 4000, "Debt ratio": 10, "Job": "Office"}.items():
        editing.correct(name, value)
    assert decided(pd.DataFrame([weak])).points[0] < CUTOFF
    page = Visitor(token=token).open("dashboard").text
    assert "With your changes, your score would be good enough." in page
    assert "Your score is good enough" not in page


def test_a_blank_ratio_is_told_as_its_blank_part_and_filled_with_a_usual_value(init, folder, tmp_path):
    past = history()
    past.loc[::10, "Income"] = None
    rows = [("basepoints", "", 300), ("burden", "< 1", 100), ("burden", ">= 1", 40), ("burden", "Missing", 0)]
    pd.DataFrame(rows, columns=["Variable", "Bin", "Points"]).to_csv(tmp_path / "card.csv", index=False)
    assert init("--derived", DERIVED, "--model-file", tmp_path / "card.csv", "--cutoff", 390, table=past)[0] == 0
    person = {"Loan amount": 3000, "Income": None}
    result = open_workspace(folder).assess(applicant=person)
    assert 3000 < result["counterfactuals"][0]["changes"]["Income"] <= past.Income.max()
    office = Office(folder)
    (stored,) = decision_files.import_decisions(office.operator, lines_from([person | {"id": "A"}])).made
    assert [reason.text for reason in principal_reasons.of(office.workspace, stored)] == [
        "We have no information on “Income”. That counted against you."
    ]


def test_the_entry_to_check_may_only_lead_to_a_person_and_half_a_count_is_unseen(lender):
    person = {"Loan amount": 900, "Income": 1500, "Debt ratio": 40, "Late payments": 4, "Job": "NA"}
    outcomes = decided(pd.DataFrame([person | {"Late payments": count} for count in range(5)])).outcome
    assert set(outcomes) == {"referred", "refused"}
    result = lender.assess(applicant=person, correct={"Late payments": 0.5})
    assert "Late payments" in [entry["field"] for entry in result["check_first"]]
    assert "the model is guessing" in " ".join(str(result).split())
