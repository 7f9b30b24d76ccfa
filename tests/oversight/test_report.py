"""Each figure of a report, against pandas on the tables that its workspace was made from."""

import hashlib
import io
import warnings
import zipfile
from dataclasses import replace
from datetime import date
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
from pandas.testing import assert_frame_equal
from scipy.stats import binomtest

from contest_core import open_workspace
from contest_core.desk.casework import seeding
from contest_core.desk.decisions import stored_decisions
from contest_core.errors import InputError
from contest_core.oversight import audits, reporting, validation
from contest_core.oversight.report import decisions, entries
from contest_core.oversight.report.cases import Error
from contest_core.oversight.report.scope import Scope
from contest_core.store import chain
from contest_core.workspace import panels
from contest_core.workspace.people import lines_from
from tests.models.test_scorecards import points_of
from tests.office import Office, pdf_text
from tests.oversight import quarter
from tests.pages import Visitor

START = date(2025, 1, 8)
END = date(2025, 4, 25)
RULES = {"arrears": "Four or more payments were late.", "burden": "The loan is over 2.5 times your income."}
STATED = ["Income", "Late payments", "Debt ratio", "Job"]


def read(report):
    return {name: pd.read_csv(io.BytesIO(content)) for name, content in report.tables.items()}


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    table = quarter.applications(260)
    with pytest.MonkeyPatch.context() as patch, warnings.catch_warnings(action="ignore"):
        patch.setattr(panels, "DRAWS", 2)
        office = quarter.open_office(tmp_path_factory.mktemp("quarter"), table)
        cases = quarter.hear_cases(office, table, 32)
        # Four rivals give no ground at the usual levels.
        (office.workspace.path / "settings.toml").write_text("[dissent]\noverturn = 0.1\nclose_call = 0.005\n")
        validated = validation.run(office.operator, lines_from(quarter.people(90, 11)), "car-2")
        audit = open_workspace(office.workspace.path).audit(workers=1).set_index("id")
    table = table.set_index("Customer no").drop(cases.id[cases.erased])
    with office.workspace.database.reading() as connection:
        head = chain.last(connection)
    report = reporting.make(office.operator, Scope(START, END))
    within = table[table.date.dt.date.between(START, END)]
    return SimpleNamespace(
        office=office,
        table=table,
        all_cases=cases,
        cases=cases[cases.received.between(START, END)],
        within=within,
        decided=within[within.final != "referred"].assign(hit=lambda rows: rows.final == "approved"),
        refused=within[within.final == "refused"],
        audit=audit,
        validated=validated,
        head=head,
        report=report,
        csv=read(report),
        text=pdf_text(report.pdf),
    )


def rates(rows, by):
    """By group: its size, hits, share and exact interval."""
    found = rows.groupby(by).hit.agg(["size", "sum", "mean"])
    ends = [binomtest(hits, size).proportion_ci() for size, hits in zip(found["size"], found["sum"], strict=True)]
    return found.join(pd.DataFrame(ends, found.index))


def assert_rates(world, sheet, expected):
    """`sheet` has the groups' names, and then the columns of `rates`."""
    found = sheet.set_index(sheet.columns[0]).iloc[:, :5].sort_index()
    assert list(found.index) == list(expected.index)
    np.testing.assert_allclose(found, expected, atol=1e-9)
    for name, (size, hits, share, low, high) in expected.iterrows():
        assert f"{name} {size:.0f} {hits:.0f} {share:.1%} ({low:.1%} to {high:.1%})" in world.text


def pooled(names, host):
    """The small groups are counted with this one."""
    is_small = names.map(names.value_counts()) < 10
    assert is_small.any()
    return names.mask(is_small | (names == host), f"{host}, with small groups")


def test_it_names_the_versions_and_the_logs_head_and_is_logged(world):
    cutoffs = world.csv["versions"].set_index("model").cutoff
    assert cutoffs.to_dict() == {name: cutoff for name, (_, cutoff) in quarter.MODELS.items()}
    for name, cutoff in cutoffs.items():
        fingerprint = world.office.workspace.deployment(name).model.fingerprint
        assert f"{name} {fingerprint} A cut-off of {cutoff:g} points" in world.text
    assert f"{world.head[0]} entries. Its head was: {world.head[1]}" in world.text
    assert "8 January 2025 to 25 April 2025 All products Made on 30 June 2025" in world.text
    with world.office.workspace.database.reading() as connection:
        entry = list(chain.entries(connection))[world.head[0]]
    assert (entry.action, entry.detail) == ("report made", hashlib.sha256(world.report.pdf).hexdigest())


def test_outcomes(world):
    found = world.csv["outcomes"].set_index("decided_by").sort_index()
    assert_frame_equal(found, pd.crosstab(world.within.decider, world.within.final), check_names=False)
    approved, referred, refused = found.sum()
    said = f"Of {len(world.within)} applications, the lender approved {approved} ({approved / len(world.within):.1%})"
    assert f"{said} and refused {refused}. {referred} were referred" in world.text
    assert f"{(world.within.decider == 'lender').sum()} decisions went against" in world.text
    assert_rates(
        world, world.csv["models"], rates(world.decided, world.decided["product"] + ": " + world.decided.model)
    )


def test_approval_by_protected_group(world):
    rows = world.decided
    ages = quarter.PAST.Age.iloc[world.office.workspace.dataset.split[0]]
    a, b, c = ages.quantile([0.25, 0.5, 0.75], interpolation="lower")
    bands = [f"{ages.min()} to {a}", f"{a + 1} to {b}", f"{b + 1} to {c}", f"over {c}"]
    groups = {"Sex": pooled(rows.Sex, "woman"), "Age": pd.cut(rows.Age, [0, a, b, c, 200], labels=bands).astype(str)}
    for field, names in groups.items():
        sheet = world.csv["groups"][world.csv["groups"].field == field].drop(columns="field")
        expected = rates(rows, names)
        assert_rates(world, sheet, expected)
        largest = expected["size"].idxmax()
        compared = sheet.dropna().set_index("group").sort_index()
        assert set(compared.against) == {largest}
        np.testing.assert_allclose(compared.ratio, expected["mean"].drop(largest) / expected["mean"][largest])
        for _, row in compared.iterrows():
            assert f"{row.ratio:.2f} ({row.ratio_low:.2f} to {row.ratio_high:.2f})" in world.text
    ratios = world.csv["groups"].dropna()
    [gap] = ratios[(ratios.ratio_high < 1) | (ratios.ratio_low > 1)].itertuples()
    said = f"in 1 of {len(ratios)} comparisons. The clearest gap is in “{gap.field}”: {gap.share:.1%} approved"
    assert said in world.report.findings["Protected groups"]


def reasons_of(world, refused):
    """A row for each reason of each refusal: the rules, the lender's words, and the most points lost."""
    past = quarter.PAST.iloc[world.office.workspace.dataset.split[0]]
    lost = {}
    for name in STATED:
        own = points_of(past.iloc[[0] * len(refused)].assign(**{name: refused[name].to_numpy()}))
        lost[name] = points_of(past.iloc[[0] * len(past)].assign(**{name: past[name].to_numpy()})).mean() - own
    burden = [np.where(rows["Loan amount"] / rows.Income < 1, 30, 4) for rows in (past, refused)]
    lost = pd.DataFrame(lost | {"Burden": burden[0].mean() - burden[1]}, refused.index)
    for at, row in refused.iterrows():
        rules = [RULES[name] for name in row.rules.split(";") if name]
        if row.decider in ("person", "lender"):
            yield f"'{row.reason}" if row.reason else ""
            continue
        yield from rules
        if row.points < quarter.MODELS[row.model][1]:
            for name in lost.loc[at][lost.loc[at] > 0].nlargest(4 - len(rules)).index:
                yield from [name, f"{name} is blank"] if pd.isna(row.get(name, 0)) else [name]


def test_the_commonest_reasons(world):
    counts = pd.Series(reasons_of(world, world.refused)).value_counts()
    sheet = world.csv["reasons"].fillna({"reason": ""}).set_index("reason")
    assert sheet.refusals.to_dict() == counts[(counts >= 10) | (counts.index == "")].to_dict()
    np.testing.assert_allclose(sheet.share, sheet.refusals / len(world.refused))
    assert f"The commonest reason was “{counts.idxmax()}”, in {counts.max()} of {len(world.refused)}" in world.text


def test_disputes_and_time_to_answer(world):
    cases = world.cases
    answered_on = pd.to_datetime(cases.received) + pd.to_timedelta(cases.days, "D")
    overturned = world.all_cases.id[world.all_cases.state == "overturned"]
    expected = cases.state.value_counts().to_dict() | {
        "received": len(cases),
        "disputes": len(cases),
        "reviews": 0,
        "erased": 0,
        "overdue": ((cases.state == "open") & (cases.due < quarter.TODAY.date())).sum(),
        "late": ((answered_on > pd.to_datetime(cases.due)) & ~cases.erased).sum(),
        "appealed": cases.appealed.sum(),
        "overturned_on_appeal": (cases.appealed & (cases.state == "overturned")).sum(),
        "against_advice": cases.against_advice.sum(),
        "median_days": cases.days.median(),
        "most_days": cases.days.max(),
        "refusals_overturned": world.refused.index.isin(overturned).sum(),
    }
    assert world.csv["cases"].set_index("measure").value.to_dict() == expected
    assert f"at most {expected['median_days']:g} days, and {expected['late']} came after the deadline" in world.text
    spans = pd.cut(cases.days, [-1, 7, 14, 31, 62, np.inf]).value_counts(sort=False)
    assert list(world.csv["answer-times"].cases) == list(spans)


def test_overturns_by_ground_and_by_officer(world):
    settled = world.cases.dropna(subset="days").assign(hit=lambda rows: rows.state == "overturned")
    grounds = settled.ground.map({"correction": "Wrong data", "none": "No finding"})
    assert_rates(world, world.csv["grounds"], rates(settled, grounds))
    officers = settled.officer.mask(settled.erased, "erased")
    smallest = officers[~settled.erased].value_counts().idxmin()
    assert_rates(world, world.csv["officers"], rates(settled, pooled(officers, smallest)))


def test_wrong_entries_and_who_shares_them(world):
    silent = world.refused[~world.refused.index.isin(world.all_cases.id) & (world.refused.decider != "lender")]
    expected = {}
    for field, errors in world.cases.groupby("field"):
        often = errors.groupby(["recorded", "true"]).field.transform("size")
        error = errors[often == often.max()].iloc[-1]
        if field == "Income":
            corrected = silent.assign(Income=silent.Income * error.true / error.recorded)
        else:
            corrected = silent[silent[field] == error.recorded].assign(**{field: error.true})
        after = quarter.outcomes(corrected).outcome
        grounds = (after == "approved") | ((after == "referred") & (corrected.outcome == "refused"))
        expected[field] = [len(errors), len(silent), silent[field].isin(errors.recorded).sum(), grounds.sum()]
    sheet = world.csv["entries"].drop(columns="field").set_index("label")
    assert sheet.T.to_dict("list") == expected
    assert list(sheet.index) == ["Late payments", "Income"]
    for field, counts in expected.items():
        assert " ".join(map(str, [field, *counts])) in world.text


def audited(rows):
    rows = rows[rows.standing != "overturned"]
    grounds = rows.level.isin(["epistemic", "normative"])
    flags = {"weak": grounds | rows.close_call, "grounds": grounds, "close_call": rows.close_call}
    flags["void_vote"] = rows.vote_void.notna()
    return pd.DataFrame(flags), rows.recourse.fillna("model_approves").value_counts()


def test_weak_refusals_and_recourse_are_those_of_the_audit(world):
    flags, recourse = audited(world.audit.loc[world.refused.index])
    weak = world.csv["weak-refusals"].set_index("result")
    assert weak.refusals.to_dict() == flags.sum().to_dict()
    assert weak.share.to_dict() == pytest.approx(flags.mean().to_dict())
    assert weak.refusals.min() > 0
    assert weak.low.isna().all()
    assert world.csv["recourse"].query("refusals > 0").set_index("result").refusals.to_dict() == recourse.to_dict()
    assert f"For {recourse['none_exists']} of {len(flags)} " in world.text


def test_the_last_validation_and_what_could_not_be_measured(world):
    first = world.csv["validation"].iloc[0]
    line = world.validated.of("all")
    assert (first.model, first.refusals, first.repaid) == ("car-2", line.refusals, pytest.approx(line.repaid["mean"]))
    assert world.csv["validation"].refusals.min() >= 10
    assert "No validation is on file for the models car-1 and card-1." in world.text
    assert "appeal and lateness of erased cases" in world.text


def test_one_product_and_a_sample_that_says_so(world, monkeypatch):
    monkeypatch.setattr(decisions, "SAMPLE", 30)
    monkeypatch.setattr(decisions, "_AT_ONCE", 7)
    report = reporting.make(world.office.operator, Scope(product="car"))
    sheets = read(report)
    cars = world.table[world.table["product"] == "Car"]
    assert sheets["outcomes"].sum(numeric_only=True).to_dict() == cars.final.value_counts().to_dict()
    assert sheets["cases"].value[0] == len(world.all_cases.query("product == 'Car' and not erased"))
    refused = cars.index[cars.final == "refused"]
    drawn = sorted(refused, key=lambda name: hashlib.sha256(name.encode()).digest())[:30]
    flags, _ = audited(world.audit.loc[drawn])
    expected = rates(flags.melt(value_name="hit"), "variable")
    np.testing.assert_allclose(sheets["weak-refusals"].set_index("result").sort_index(), expected, atol=1e-9)
    assert f"each of {len(refused)} refusals. They are estimated from 30 drawn at random" in pdf_text(report.pdf)


def test_an_error_in_a_protected_entry_is_not_counted_among_others(world):
    entry = entries.WrongEntry("Sex", "Sex", 1, {"other"}, Error("other", "woman"))
    silent = [each for each in stored_decisions.every(world.office.operator) if each.model_name == "car-1"]
    entries.count_alike([entry], world.office.workspace.deployment("car-1"), silent)
    assert (entry.protected, entry.among, entry.same_value) == (True, 0, 0)


def test_a_single_day_withholds_every_group(world):
    day = world.refused.date.iloc[0].date()
    report = reporting.make(world.office.operator, Scope(day, day))
    assert [name for name in ("groups", "models", "grounds", "officers") if len(read(report)[name])] == []
    assert "Withheld, since it would show or give away a group of fewer than 10." in pdf_text(report.pdf)


def test_the_decisions_of_a_lost_model_are_counted_and_not_explained(world, monkeypatch):
    def lost(name, fingerprint):
        raise InputError("lost")

    monkeypatch.setattr(world.office.workspace, "decider", lost)
    report = reporting.make(world.office.operator, Scope(START, END))
    assert [report.tables[name] for name in ("outcomes", "groups")] == [
        world.report.tables[name] for name in ("outcomes", "groups")
    ]
    assert read(report)["weak-refusals"].empty
    assert "model card-1, which can no longer be opened" in pdf_text(report.pdf)


def test_a_review_is_no_dispute_and_a_decision_without_a_date_counts_when_it_was_stored(office):
    office.code(735)
    audits.open_case(office.first, audits.portfolio(office.first), (0, 0))
    today = office.first.today
    report = reporting.make(office.first, Scope(today, today))
    cases = read(report)["cases"].set_index("measure").value
    assert list(cases[["disputes", "reviews", "open"]]) == [0, 1, 1]
    assert "The day of 1 decision that came without a date" in pdf_text(report.pdf)


def test_neither_test_rows_nor_demo_cases_are_reported(contest, folder, home, tmp_path):
    seeding.seed(replace(Office(folder, home).operator, demo=True), 1)
    code, output, _ = contest("report", "--out", tmp_path / "none.pdf")
    assert code == 0
    assert "No decisions are stored for this period." in output
    text = pdf_text((tmp_path / "none.pdf").read_bytes())
    assert "No decisions are stored for this period." in text
    assert "1 demo case, which is not real" in text
    assert pd.read_csv(tmp_path / "none-cases.csv").value.sum() == 0
    paths = open_workspace(folder).report(tmp_path / "none.pdf", start=START, end="2025-01-31")
    assert set(paths) == set(tmp_path.glob("none*"))
    assert "8 January 2025 to 31 January 2025" in pdf_text(paths[0].read_bytes())


@pytest.mark.parametrize(
    ("name", "options", "fault"),
    [
        ("r.csv", [], "name of a .pdf file"),
        ("missing/r.pdf", [], "not a folder"),
        ("r.pdf", ["--from", "01/02/2025"], "“01/02/2025” is not a day"),
        ("r.pdf", ["--from", "2025-02-01", "--to", "2025-01-31"], "before it starts"),
        ("r.pdf", ["--product", "Boat"], "Leave the product out"),
    ],
)
def test_bad_input_writes_nothing(contest, tmp_path, name, options, fault):
    code, _, errors = contest("report", "--out", tmp_path / name, *options)
    assert code == 2
    assert fault in errors
    assert list(tmp_path.glob("r*")) == []


def test_the_overview_hands_out_the_chosen_period_and_product(world, monkeypatch):
    monkeypatch.setenv("CONTEST_HOME", str(world.office.workspace.path))
    monkeypatch.setattr(decisions, "SAMPLE", 3)
    office = Office(world.office.workspace.path)
    monkeypatch.setenv("CONTEST_MODE", "desk")
    visitor = Visitor(token=office.token(office.first)).open("overview")
    visitor.app.date_input[0].set_value(START)
    visitor.app.date_input[1].set_value(END)
    parcel = visitor.set("report product", "Card").download("Report (PDF and CSV)")
    archive = zipfile.ZipFile(io.BytesIO(parcel.content))
    outcomes = pd.read_csv(archive.open(parcel.name.replace(".zip", "-outcomes.csv")), index_col=0)
    assert outcomes.sum().sum() == (world.within["product"] == "Card").sum()
    assert "Product: Card" in pdf_text(archive.read(archive.namelist()[0]))
    with pytest.raises(InputError, match="Unknown product"):
        reporting.make(office.first, Scope(product="Boat"))
