"""Real exports' habits, each kind under several names."""

import json

import numpy as np
import pandas as pd
import pytest
from sklearn.compose import make_column_transformer
from sklearn.ensemble import RandomForestClassifier
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from skops import io as skops

from contest_core import InputError, open_workspace
from contest_core.datasets import load_dataset, review
from contest_core.datasets.dataset import draw_split
from contest_core.datasets.description import read_toml
from contest_core.datasets.history import read_history
from contest_core.datasets.notation import are_dates, natural_order
from contest_core.datasets.proposal import Choices, propose
from contest_core.desk.access import demo
from contest_core.schema import Field, read_values
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.people import lines_from
from tests.pages import Visitor

pytestmark = pytest.mark.usefixtures("few_rivals")

ROWS = 300
RNG = np.random.default_rng(3)
INCOME = RNG.integers(1000, 5000, ROWS)
NOISE = RNG.integers(100, 6000, ROWS)
REPAID = (INCOME - 2600) / 700 + RNG.logistic(size=ROWS) > 0
AT = np.arange(ROWS)


def table(**columns):
    return pd.DataFrame({"income": INCOME, "Outcome": np.where(REPAID, "repaid", "lost")} | columns)


def among(*values):
    return np.array(values, object)[NOISE % len(values)]


@pytest.fixture
def read(tmp_path):
    """The data set that a table becomes, or that it is under another description."""

    def run(frame=None, about=None, index=False, **choices):
        if about is None:
            frame.to_csv(tmp_path / "t.csv", index=index)
            history = read_history(lines_from(tmp_path / "t.csv"))
            proposal = propose(history, "t", Choices(target="Outcome", good="repaid", **choices))
            (path := tmp_path / (about := proposal.about).rows).write_bytes(proposal.rows)
            path.with_suffix(".split").write_text(draw_split(proposal.repaid))
        return load_dataset(read_toml(about.as_toml().encode(), "dataset.toml"), tmp_path)

    return run


def column(dataset, name):
    return dataset.rows[:, dataset.schema.column(name)]


@pytest.mark.parametrize(
    ("name", "values", "leaks"),
    [
        ("x", np.where(~REPAID & (AT % 2 > 0), NOISE, 0), True),
        ("x", np.where(~REPAID & (AT % 2 > 0), "legal", ""), True),
        ("x", NOISE + 6000 * REPAID, True),
        ("total_pymnt", NOISE + 2000 * REPAID, True),
        ("x", np.where(AT % 4, 0, NOISE), False),
        ("x", NOISE + 2000 * REPAID, False),
        ("Bureau score", NOISE + 6000 * REPAID, False),
    ],
)
def test_what_was_known_only_afterwards_is_no_input(read, name, values, leaks):
    assert read(table(**{name: values})).schema[name].use == ("record" if leaks else "model")
    assert read(table(**{name: values}), keep=(name,)).schema[name].use == "model"


@pytest.mark.parametrize(
    ("values", "codes"),
    [
        (-NOISE, [365243]),
        (NOISE, [-7, -8, -9]),
        (NOISE % 9, [96, 98]),
        (NOISE, [9999999, -1]),
        (NOISE, [88888, np.nan]),
    ],
)
def test_special_codes_are_no_numbers(read, values, codes):
    cells = np.where(AT % 5, values, np.array(codes)[AT // 5 % len(codes)])
    dataset = read(table(x=cells))
    numbers = dataset.schema["x"].numbers(column(dataset, "x"))
    assert np.array_equal(numbers, np.where(AT % 5, values, np.nan), equal_nan=True)
    assert read_values(dataset.schema, {"x": str(codes[0])}) == {"x": codes[0] if codes[1:] else None}


@pytest.mark.parametrize(
    "values", [np.where(AT % 3, 0, NOISE + 90000), np.minimum(NOISE, 5000), NOISE % 11 - 2, np.where(AT, NOISE, 10**6)]
)
def test_zeros_caps_scales_and_outliers_stay_numbers(read, values):
    assert np.array_equal(column(read(table(x=values)), "x"), values)


@pytest.mark.parametrize(
    ("name", "values", "use"),
    [
        ("DAYS_BIRTH", -8000 - NOISE, "model"),
        ("Âge", 20 + NOISE % 50, "model"),
        ("Geburtsjahr", 1950 + NOISE % 50, "model"),
        ("FAMILY_STATUS", among("A", "B"), "record"),
        ("Staatsangehörigkeit", among("DE", "TR"), "record"),
        ("estado_civil", among(1, 2, 3), "record"),
        ("v7", among("ledig", "verheiratet", "sonst"), "record"),
        ("v8", among("M", "F"), "record"),
        ("account_age", NOISE % 50, None),
        ("list status", among("w", "f"), None),
    ],
)
def test_protected_traits_show_by_name_or_by_levels(read, name, values, use):
    dataset = read(table(**{name: values}))
    assert dataset.schema[name].protected == bool(use)
    assert dataset.schema[name].use == (use or "model")
    assert any("BDSG" in line for line in review.lines(dataset.about)) == (use == "model")


@pytest.mark.parametrize(
    ("name", "values", "unique"),
    [
        ("client_id", NOISE // 30, False),
        ("Kundennummer", NOISE // 30, False),
        ("SK_ID_CURR", RNG.permutation(ROWS) * 97, True),
        ("account", [f"C-{n}" for n in AT], True),
        ("x", np.cumsum(NOISE), True),
        ("x", RNG.integers(10**8, 10**9, ROWS), True),
        ("Unnamed: 0", RNG.permutation(ROWS) * 7, True),
    ],
)
def test_an_id_is_never_an_input(read, name, values, unique):
    schema = read(table(**{name: values})).schema
    assert schema.names == ("income",)
    assert schema.identifier == (name if unique else "")


def test_a_named_id_outranks_the_index_and_names_are_not_kept(read, tmp_path):
    frame = table(loan_id=AT * 31 + 5, DAYS_ID_PUBLISH=NOISE, who=[f"Person {n}" for n in AT]).set_axis(AT * 3)
    dataset = read(frame, index=True)
    assert dataset.schema.names == ("income", "DAYS_ID_PUBLISH")
    assert dataset.id_of(1) == "36"
    assert "Person" not in (tmp_path / dataset.about.rows).read_text() + dataset.about.as_toml()


def continental(number):
    return f"{number:,.2f}".translate(str.maketrans(",.", ".,"))


@pytest.mark.parametrize(
    "write",
    [
        lambda n: f"{'-' * (n < 0)}${abs(n):,.2f} ",
        lambda n: f"(£{-n:,.2f})" if n < 0 else f"£{n:,.2f}",
        lambda n: f"R$ {continental(n)}",
        lambda n: f"{continental(abs(n))}{'-' * (n < 0)} €",
        lambda n: f"CHF {n:,.2f}".replace(",", "'"),
        lambda n: f"{n:,.2f} zł".replace(",", "\xa0").replace(".", ","),
        lambda n: f"{n:.2f} GEL",
        lambda n: f"Rs. {n:,.2f}",
    ],
)
def test_amounts_are_read_in_any_currency(read, write):
    amounts = (NOISE * 137 + AT - 150_000) / 100
    dataset = read(table(x=list(map(write, amounts.tolist()))))
    assert np.array_equal(column(dataset, "x"), amounts)
    assert read_values(dataset.schema, {"x": write(-1400.28)}) == {"x": -1400.28}


@pytest.mark.parametrize(
    "form", ["%b-%y", "%d%b%Y", "%Y%m%d", "%Y-%m", "%B %d, %Y", "%d.%m.%Y %H:%M", "%y-%b", "Okt %Y"]
)
def test_dates_are_neither_levels_nor_ids(read, form):
    for days in (NOISE % 3 * 400, AT * 5):
        schema = read(table(x=(pd.Timestamp("2011-03-15") + pd.to_timedelta(days, "D")).strftime(form))).schema
        assert schema.names == ("income",)
        assert schema.identifier == ""


@pytest.mark.parametrize(
    "bands",
    [
        "< 1 year|1 year|2 years|10+ years",
        "6 Monate|18 Monate|2 Jahre|über 2 Jahre",
        "moins de 1 an|1 à 3 ans|plus de 3 ans",
        "none|1-2|3+",
        "under 500|500-1.000|1.000-2.500|10k+",
        "<0|0<=X<200|>=200",
        "(-5, 0]|(0, 2.5]|(2.5, 10]",
        "niedrig|mittel|hoch",
    ],
)
def test_bands_are_ordered(bands):
    assert natural_order(sorted(bands.split("|"), reverse=True)) == bands.split("|")


def test_labels_with_digits_are_neither_bands_nor_dates():
    assert not any(natural_order(codes.split("|")) for codes in ("1 Owner|2 Renter", "12-34-A|13-22-B", "A11|A12"))
    assert not are_dates(["market 12", "marine 20"])


def test_bands_stay_ordered_beside_a_blank_and_a_term_can_be_changed(read):
    schema = read(table(job=among("10+ years", "n/a", "< 1 year"), Laufzeit=among(" 60 Monate", " 36 Monate"))).schema
    assert schema["job"].kind == "ordered"
    assert schema["job"].codes == ("< 1 year", "10+ years")
    assert read_values(schema, {"job": "n/a"}) == {"job": None}
    assert schema["Laufzeit"].change == "any"


def test_running_loans_are_left_out_and_several_endings_are_asked_about(read):
    ended = np.where(REPAID, "repaid", among("Charged Off", "Default"))
    frame = table(Outcome=np.where(AT % 4, ended, "Current"))
    with pytest.raises(InputError, match=r"'Current' \(75\).*--bad"):
        read(frame)
    for dataset in (read(frame, bad=("default", "charged off")), read(frame.replace("Default", "Charged Off"))):
        assert np.array_equal(dataset.repaid, REPAID[AT % 4 > 0])
        assert "'Current' (75) are left out" in review.lines(dataset.about)[0]


def test_all_bad_columns_are_named_at_once(read):
    with pytest.raises(InputError) as refusal:
        read(
            table(
                zip=[f"{n % 120}xx" for n in AT], city=[f"t {n % 110}" for n in AT], Outcome=among("repaid", "b", "c")
            )
        )
    assert [problem.split()[0] for problem in refusal.value.problems] == ["Outcome", "zip", "city"]


def test_every_proposal_can_be_reversed_and_taken_again(read):
    columns = {
        "ref": AT * 7,
        "client_id": NOISE // 30,
        "recovered": np.where(REPAID, 0, NOISE),
        "days": np.where(AT % 5, -NOISE, 365243),
        "sex": among(1, 2),
        "age": 20 + NOISE % 50,
        "savings": among("<100", "100+", "unknown"),
        "issued": among("Dec-11", "Jan-12"),
        "phone": among("y", "n"),
        "rank": among(1, 2, 3),
    }
    dataset = read(table(**columns))
    about = dataset.about
    assert {proposed.column for proposed in about.proposals if proposed.action} == {"income", *columns}
    for proposed in about.proposals:
        stood = review.stands(about, proposed)
        other = read(about=review.decided(about, proposed, not stood))
        assert review.stands(other.about, proposed) != stood
        again = read(about=review.decided(other.about, proposed, stood))
        assert again.about.structure == about.structure
        assert again.about.identifier == about.identifier
        if proposed.column in ("ref", "client_id", "days"):
            assert np.array_equal(column(other, proposed.column), columns[proposed.column])


def test_the_review_screen_gives_the_evidence_and_reverses_a_proposal(init, folder):
    init("--no-model", table=table(recoveries=np.where(REPAID, 0, NOISE)))
    demo.take_role(home := WorkspaceFolder(folder), "a visitor", "Demo admin")
    page = Visitor().open("data")
    lost = (~REPAID).sum()
    assert f"of the {lost} loans where it is not 0, {lost} were not repaid" in page.text
    for ticked, use in ((False, "model"), (True, "record")):
        next(box for box in page.app.checkbox if box.label.startswith("recoveries")).set_value(ticked)
        page.run()
        assert home.described.schema["recoveries"].use == use


@pytest.mark.parametrize("name", ["loan_amnt", "Kreditbetrag", "montant du prêt", "AMT_CREDIT", "valor_emprestimo"])
def test_to_borrow_more_is_against_a_rule_whatever_the_past_shows(read, name):
    about = read(table(**{name: NOISE + 2000 * REPAID})).about
    assert {"kind": "monotonicity", "field": name, "more": "never_helps"} in about.rules
    assert about.fields[1].change == "down"


def test_an_inferred_limit_refuses_no_record_and_a_stated_one_does(init, contest, folder, tmp_path):
    init(table=table(pub_rec=1 * (NOISE % 7 == 0), pets=NOISE % 2, job=among("a", "b")))
    new = tmp_path / "new.csv"
    new.write_text("income,pub_rec,pets,job\n47597.57,2,3,a\n-20,0,0,\n,0,0,b\n9000000,0,0,a\n")
    code, scores, warnings = contest("score", new)
    assert code == 0
    assert len(scores.splitlines()) == 5
    assert "income is unlike all past values in 3 rows, taken as given: -20 (id 1)" in warnings
    workspace = open_workspace(folder)
    for income in (-20.5, None):
        record = {"income": income, "pub_rec": 2, "pets": 3, "job": None}
        result = workspace.assess(applicant=record).to_dict()
        assert result["failed"] == []
        assert result["record"] == record
        assert len(result["unseen"]) == 4
        assert result["counterfactuals"]
    with pytest.raises(InputError, match="job: a value is needed"):
        workspace.score({"income": 1, "pub_rec": 0, "pets": 0})
    assert "outside the possible range" in contest("assess", "--row", 0, "--correct", "income=-5")[2]
    file = WorkspaceFolder(folder).description
    file.write_text(file.read_text().replace('inferred = ["bounds", "decimals", "filled"]', "", 1))
    assert contest("score", new)[2].count("income:") == 4


def test_numbers_are_shown_short_and_advice_holds_as_shown(init, contest, folder):
    field = Field(name="x", label="X", kind="number", decimals=2)
    shown = [field.show(127.7675876), field.show(127.7675876, beside=127.77), field.show(0.00004), field.show(1000.0)]
    assert shown == ["127.77", "127.768", "0.00004", "1,000"]
    assert field.model_copy(update={"unit": "$"}).show(-1400.2) == "-$1,400.20"
    init(table=table(income=INCOME / 7.0001))
    row = int(INCOME.argmin())
    income = WorkspaceFolder(folder).dataset.schema["income"]
    result = json.loads(contest("assess", "--row", row, "--json")[1])
    assert result["record"]["income"] == INCOME[row] / 7.0001
    advised = income.show(result["counterfactuals"][0]["changes"]["income"])
    assert len(advised.partition(".")[2]) <= 2
    assert open_workspace(folder).score({"income": advised}).approved[0]


def own_model(init, tmp_path, frame, model, inputs):
    skops.dump(model.fit(frame[inputs], frame.Outcome), tmp_path / "m.skops")
    code, _, warnings = init("--model-file", tmp_path / "m.skops", table=frame)
    assert code == 0, warnings
    return warnings


def test_a_lenders_model_gets_all_that_it_used_with_a_warning(init, folder, tmp_path):
    frame = table(
        client_id=AT * 7,
        recoveries=np.where(REPAID | (AT % 2 > 0), 0, NOISE),
        dob_years=20 + NOISE % 50,
        sex=NOISE % 2,
        months=np.where(AT % 4, NOISE % 40, np.where(REPAID, -7, -9)),
    )
    inputs = list(frame.columns.drop("Outcome"))
    model = RandomForestClassifier(8, max_depth=5, random_state=0)
    warnings = own_model(init, tmp_path, frame, model, inputs)
    expected = [
        "uses client_id",
        "uses recoveries",
        "uses age (dob_years)",
        "protected fields",
        "each with its own meaning",
    ]
    assert [words for words in expected if words not in warnings] == []
    scored = open_workspace(folder).score(frame[inputs])
    assert np.allclose(scored.probability_good, model.predict_proba(frame[inputs])[:, 1])
    assert list(map(int, scored.id)) == list(frame.client_id)


def test_an_id_that_a_pipeline_only_drops_stays_out(init, folder, tmp_path):
    model = make_pipeline(make_column_transformer(("passthrough", ["income"])), LogisticRegression())
    assert "uses client_id" not in own_model(init, tmp_path, table(client_id=AT), model, ["client_id", "income"])
    assert WorkspaceFolder(folder).dataset.schema.names == ("income",)


def test_a_model_that_contest_trains_warns_of_age_too(init):
    assert "The model uses age (Alter)" in init(table=table(Alter=20 + NOISE % 50))[2]


@pytest.mark.parametrize("imputes", [True, False])
def test_a_first_blank_is_scored_as_the_lenders_model_does_or_else_refused(init, folder, tmp_path, imputes):
    model = make_pipeline(*[SimpleImputer(strategy="constant", fill_value=900)] * imputes, LogisticRegression())
    warnings = own_model(init, tmp_path, table(x=NOISE), model, ["income", "x"])
    assert "proven" not in warnings
    new = pd.DataFrame({"income": [np.nan, 2000.5], "x": [-3, np.nan]})
    if imputes:
        assert np.allclose(open_workspace(folder).score(new).probability_good, model.predict_proba(new)[:, 1])
    else:
        with pytest.raises(InputError, match="income: a value is needed"):
            open_workspace(folder).score(new)
