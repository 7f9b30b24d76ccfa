"""From a lender's table to advice that a person could follow, and to "proven" only once the lender has said."""

import json
import warnings

import pandas as pd
import pytest
import sqlalchemy as sa

from contest_core import create_workspace, open_workspace
from contest_core.datasets import confirmation
from contest_core.desk.casework import freezing, todays_policy
from contest_core.judging.rules import Continuity
from contest_core.store import tables
from contest_core.wording import Text
from contest_core.workspace.folder import WorkspaceFolder
from tests.advice.lender import CUTOFF, HOPELESS, NEARLY, loans, write_card
from tests.office import Office
from tests.pages import Visitor


@pytest.fixture
def card(tmp_path):
    return ["--model-file", write_card(tmp_path), "--cutoff", CUTOFF]


@pytest.fixture
def lender(init, card, folder):
    assert init(*card, table=loans())[0] == 0
    return open_workspace(folder)


def listed(contest):
    return {line["name"]: line for line in map(json.loads, contest("fields", "list", "--json")[1].splitlines())}


def unconfirmed(contest):
    return {name for name, line in listed(contest).items() if not line["confirmed"]}


def alone(result):
    return {reason["field"]: reason["alone"] for reason in result["reasons"]}


def in_one_line(result):
    return " ".join(str(result).split())


def test_nothing_is_proven_until_the_lender_confirms_and_a_change_lets_that_lapse(lender, contest, folder):
    before = lender.assess(applicant=HOPELESS)
    assert before["advice"]["with_any_number_of_changes"] == "unconfirmed"
    assert set(alone(before).values()) == {"unconfirmed"}
    assert "The lender has not said which entries" in in_one_line(before)
    assert "That is proven" not in in_one_line(before)

    assert contest("fields", "confirm")[0] == 0
    after = lender.assess(applicant=HOPELESS)
    assert after["advice"]["with_any_number_of_changes"] == "none_exists"
    assert alone(after)["defaults"] == "not_open"
    assert "That is proven. Waiting up to 5 years" in in_one_line(after)
    with WorkspaceFolder(folder).database.reading() as connection:
        assert "fields confirmed" in connection.scalars(sa.select(tables.log.c.action)).all()

    description = folder / "dataset.toml"
    description.write_text(description.read_text().replace('label = "Defaults"', 'label = "Past defaults"'))
    assert unconfirmed(contest) == set()
    description.write_text(description.read_text().replace('change = "up"', 'change = "any"'))
    assert unconfirmed(contest) == {"income"}
    assert lender.assess(applicant=HOPELESS)["advice"]["with_any_number_of_changes"] == "unconfirmed"


def test_a_wait_and_other_terms_are_offered_apart_and_each_is_approved_as_shown(lender):
    result = lender.assess(applicant=NEARLY)
    assert result["waiting"]["wait_months"] == 6
    assert result["waiting"]["changes"] == {"months_at_job": 24, "months_employed": 36}
    assert result["loan_offer"]["changes"] == {"loan_amount": 8849, "loan_to_income": 0.29}
    assert result["loan_offer"]["following"] == ["loan_to_income"]
    assert "Wait 6 months. You need to change nothing else." in in_one_line(result)
    shown = [*result["advice"]["found"], *result["counterfactuals"], result["waiting"], result["loan_offer"]]
    records = pd.DataFrame([NEARLY | found["changes"] for found in shown])
    assert lender.score(records).approved.all()
    assert (records.loan_amount / records.income - records.loan_to_income).abs().max() <= 0.005 + 1e-9
    assert (records.months_at_job <= records.months_employed).all()


def test_a_lock_on_a_field_that_runs_with_time_rules_out_waiting(lender):
    assert lender.assess(applicant=NEARLY, lock=["months_employed"])["waiting"] is None


def test_a_blank_that_could_be_filled_is_not_called_unchangeable(lender, contest):
    contest("fields", "confirm")
    result = lender.assess(applicant=HOPELESS | {"bureau": None})
    assert alone(result)["bureau"] == "blank"
    assert result["advice"]["with_any_number_of_changes"] == "blank"
    assert "That is proven" not in in_one_line(result)


def test_the_command_lists_marks_and_relations_and_shows_what_a_change_does(lender, contest):
    fields = listed(contest)
    weights = [line["weight"] for line in fields.values()]
    assert weights == sorted(weights, reverse=True)
    assert [fields[name]["change"] for name in ("loan_amount", "months_at_job", "defaults")] == [
        "term",
        "time",
        "fixed",
    ]
    assert fields["loan_to_income"]["follows"]
    before = contest("fields", "set", "defaults", "fixed")[1]
    after = contest("fields", "set", "defaults", "down")[1]
    fewer, more = (int(said.partition(": ")[2].split()[0]) for said in (before, after))
    assert fewer < more
    assert contest("fields", "set", "defaults", "time")[0] == 2
    assert contest("fields", "strike", "99")[0] == 2


def test_a_struck_relation_binds_no_longer(lender, contest):
    contest("fields", "confirm")
    (ratio,) = listed(contest)["loan_to_income"]["relations"]
    assert contest("fields", "strike", ratio["number"])[0] == 0
    assert unconfirmed(contest) == {"income", "loan_amount", "loan_to_income"}
    assert {"loan_to_income": 0.29} in [
        found["changes"] for found in lender.assess(applicant=NEARLY)["advice"]["found"]
    ]
    contest("fields", "restore", ratio["number"])
    assert lender.assess(applicant=NEARLY)["loan_offer"] is not None


def test_a_new_table_keeps_a_confirmation_unless_it_shows_a_new_relation(init, card, contest):
    table = loans()
    init(*card, table=table.assign(months_employed=table.months_employed.to_numpy()[::-1]))
    contest("fields", "confirm")
    init(*card, table=table)
    assert unconfirmed(contest) == {"months_at_job", "months_employed"}


def test_a_program_can_confirm_as_it_creates_a_workspace(tmp_path, few_rivals):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        choices = {"target": "Outcome", "good": "repaid", "model": write_card(tmp_path), "cutoff": CUTOFF}
        workspace = create_workspace(loans(), confirmed=True, **choices)
    assert workspace.assess(applicant=HOPELESS)["advice"]["with_any_number_of_changes"] == "none_exists"


def test_german_credit_comes_confirmed_and_shows_no_advice_twice(german, workspace):
    assert all(map(confirmation.is_confirmed, german.schema.fields))
    report = str(workspace.assess(929, model="paper-deep"))
    section = next(part for part in report.split("\n\n") if "other models would approve" in " ".join(part.split()))
    changes = [" ".join(item.split()).partition("With ")[2] for item in section.split("  - ") if "With " in item]
    assert len(changes) > 1
    assert len(changes) == len(set(changes))


def test_the_audit_counts_nobody_as_without_recourse_until_the_lender_confirms(lender, contest, tmp_path):
    pd.DataFrame([NEARLY, HOPELESS]).to_csv(tmp_path / "people.csv", index=False)

    def audited():
        out = contest("audit", tmp_path / "people.csv", "--out", tmp_path / "audit.csv", "--json", "--workers", 1)[1]
        return json.loads(out.splitlines()[0]), pd.read_csv(tmp_path / "audit.csv").recourse.tolist()

    totals, recourse = audited()
    assert recourse == ["found", "unconfirmed"]
    assert totals["without_recourse"] == 0
    contest("fields", "confirm")
    assert audited()[1] == ["found", "none_exists"]


def test_the_screen_marks_strikes_and_confirms(lender, contest):
    visitor = Visitor().open("data").click("Go on as demo admin")
    assert "7 fields are not confirmed yet" in visitor.text
    visitor.set("defaults movement", "down").set("relation months_at_job <= months_employed", False)
    visitor.click("Confirm these marks and relations")
    assert "Every field is confirmed" in visitor.text
    fields = listed(contest)
    assert fields["defaults"]["change"] == "down"
    assert [relation["struck"] for relation in fields["months_at_job"]["relations"]] == [True]


def refused_row(table):
    nearly = (table.loan_to_income > 0.3) & (table.months_at_job < 24) & (table.defaults == 0) & (table.bureau < 600)
    return int(table.index[nearly][0])


def test_a_case_keeps_the_distance_and_the_relations_of_its_day(init, card, contest, folder):
    table = loans()
    table.loc[:2, ["income", "loan_to_income"]] = [9_000_000, 0]
    init(*card, table=table)
    office = Office(folder)
    case = office.file(office.applicant(refused_row(table)), rules=[Continuity()])
    today = office.workspace.deployment().space
    contest("fields", "strike", "1")
    assert freezing.as_it_stands(office.workspace, case).subject.space.relations == today.relations

    stored = case.snapshot.model_dump(exclude={"spread", "relations"})
    earlier = case.model_copy(update={"snapshot": type(case.snapshot).model_validate(stored)})
    then = freezing.as_it_stands(office.workspace, earlier).subject.space
    assert then.relations == {}
    assert then.scale[0] == pytest.approx(today.rows[:, 0].std())
    assert today.scale[0] < then.scale[0] / 10


def test_the_officer_is_told_when_todays_policy_would_refuse_the_corrected_record(lender, contest, folder, tmp_path):
    office = Office(folder)
    threshold = office.workspace.deployment().spec.threshold
    case = office.file(office.applicant(refused_row(loans()), threshold=threshold), {"bureau": 640})
    office.rule(case, "accepted")
    assert todays_policy.refusals(office.first, case.reference) == []
    (tmp_path / "policy.toml").write_text('[[refuse]]\nname = "odd"\nwhen = "bureau > 630"\nreason = "Too good."')
    added = contest(
        "models", "add", tmp_path / "card.csv", "--cutoff", CUTOFF, "--policy", tmp_path / "policy.toml", "--activate"
    )
    assert added[0] == 0
    assert todays_policy.refusals(office.first, case.reference) == ["Too good."]


def test_weights_that_are_all_zero_explain_nothing(lender):
    result = lender.assess(
        applicant=HOPELESS | {"loan_to_income": 1, "income": 15000, "months_at_job": 2, "defaults": 3}
    )
    assert {weight["weight"] for weight in result["lime"]["weights"].values()} == {0}
    assert "explains 100%" not in in_one_line(result)
    assert str(Text("dashboard.no-weights")) in in_one_line(result)


def test_a_formula_is_not_refused_for_a_half_that_the_lender_rounded_down(init):
    table = loans()
    table.loc[0, ["income", "loan_amount", "loan_to_income"]] = [43200, 5400, 0.12]
    assert init("--derived", "loan_to_income = round(loan_amount / income, 2)", "--no-model", table=table)[0] == 0


def test_a_term_of_the_loan_whose_change_is_taken_away_is_fixed(german):
    duration = german.schema["duration"]
    assert confirmation.movement_of(duration) == "term"
    assert confirmation.movement_of(duration.model_copy(update={"change": None})) == "fixed"
