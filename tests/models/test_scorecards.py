"""One card, written in each notation, against a plain computation in pandas."""

import io
import itertools
import json

import numpy as np
import pandas as pd
import pytest

from contest_core import open_workspace
from contest_core.desk.casework import downloads
from contest_core.errors import InputError
from contest_core.journey.choosing import Choosing
from contest_core.models.foreign.formats import from_file
from contest_core.models.scorecards.binding import compile_card
from contest_core.workspace.folder import WorkspaceFolder
from tests.lender import history
from tests.office import Office, pdf_text
from tests.pages import Visitor

CUTOFF = 372
BINS = [("Income", 3), ("Late payments", 3), ("Debt ratio", 3), ("Job", 2)]
POINTS = [10, 40, 75.5, 60, 35, -5, 50, 22.1, 0, 25, 8]
NOTATIONS = {
    "optbinning": "(-inf, 2000.00)|[2000.00, 3000.00)|[3000.00, inf)|(-inf, 1.00)|[1.00, 3.00)|[3.00, inf)|"
    "(-inf, 20.50)|[20.50, inf)|Missing|['Office']|<ArrowStringArray>\n['None', 'Café', 'NA']\nLength: 3, dtype: str",
    "scorecardpy": "[-inf,2000.0)|[2000.0,3000.0)|[3000.0,inf)|[-inf,1.0)|[1.0,3.0)|[3.0,inf)|[-inf,20.5)|[20.5,inf)"
    "|missing|Office|None%,%Café%,%NA",
    "toad": "[-inf ~ 2000)|[2000 ~ 3000)|[3000 ~ inf)|[-inf ~ 1)|[1 ~ 3)|[3 ~ inf)|[-inf ~ 20.5)|[20.5 ~ inf)|nan"
    "|Office|None,Café,NA",
    "analyst": "under 2,000|2,000 – 2,999|3,000+|0|1 or 2|3 or more|< 20.5|≥ 20.5|blank|office|Else",
    "right-closed": "(0, 1999]|(1999, 2.999e+03]|(2999, 1e+05]|<= 0|0 < x <= 2|> 2|0 -< 20.5|>= 20.5 and < 100|n/a"
    "|Office; Pilot|['None' 'Café' 'NA']",
}


def points_of(table):
    income = pd.cut(table["Income"], [-np.inf, 2000, 3000, np.inf], right=False, labels=POINTS[:3]).astype(float)
    late = np.select([table["Late payments"] < 1, table["Late payments"] < 3], POINTS[3:5], POINTS[5])
    debt = np.select([table["Debt ratio"] < 20.5, table["Debt ratio"] >= 20.5], POINTS[6:8], POINTS[8])
    return (250 + income + late + debt + np.where(table["Job"] == "Office", *POINTS[9:])).to_numpy()


def card(notation="optbinning", header=("Variable", "Bin", "Points")):
    names = [name for name, count in BINS for _ in range(count)]
    rows = [("basepoints", "", 250), *zip(names, NOTATIONS[notation].split("|"), POINTS, strict=True)]
    return pd.DataFrame(rows, columns=list(header))


def pmml(extra=""):
    def below(name, edge, points):
        test = f'<SimplePredicate field="{name}" operator="lessThan" value="{edge}"/>'
        return f'<Attribute partialScore="{points}">{test}</Attribute>'

    def rest(points):
        return f'<Attribute partialScore="{points}"><True/></Attribute>'

    blank = '<Attribute partialScore="0"><SimplePredicate field="Debt ratio" operator="isMissing"/></Attribute>'
    jobs = (
        '<SimpleSetPredicate field="Job" booleanOperator="isNotIn"><Array>"None" Café NA</Array></SimpleSetPredicate>'
    )
    characteristics = [
        below("Income", 2000, 10) + below("Income", 3000, 40) + rest(75.5),
        below("Late payments", 1, 60) + below("Late payments", 3, 35) + rest(-5),
        below("Debt ratio", 20.5, 50) + blank + rest(22.1),
        f'<Attribute partialScore="25">{jobs}</Attribute>' + rest(8),
    ]
    body = "".join(f"<Characteristic>{each}</Characteristic>" for each in characteristics)
    model = f'<Scorecard initialScore="250">{extra}<Characteristics>{body}</Characteristics></Scorecard>'
    return f'<PMML xmlns="http://www.dmg.org/PMML-4_4">{model}</PMML>'.encode()


@pytest.fixture
def scored(init, folder):
    assert init("--no-model")[0] == 0
    data = WorkspaceFolder(folder).described

    def points(content, name="card.csv"):
        content = content if isinstance(content, bytes) else content.to_csv().encode()
        model, _ = compile_card(from_file(content, name), data.space(data.split[0]), data.rows, [])
        return model.points.of(model.score(data.rows))

    return points


def test_every_notation_gives_the_points_of_a_plain_computation(scored):
    merged = card("analyst", ("Characteristic", "Attribute", "Score"))
    merged["Characteristic"] = merged["Characteristic"].mask(merged["Characteristic"].duplicated())
    merged.to_excel(book := io.BytesIO(), startrow=2, index=False)
    german = "Scorecard 2026\n\n" + card("toad").replace(r"20\.5", "20,5", regex=True).to_csv(sep=";", decimal=",")
    ends = card().assign(Bin=["", *[""] * 8, "Missing", "Office", "Else"])
    ends["From"] = ["", "", 2000, 3000, "", 1, 3, "", 20.5, "", "", ""]
    ends["To (<)"] = ["", 2000, 3000, "", 1, 3, "", 20.5, "", "", "", ""]
    files = [(card(name), "card.csv") for name in NOTATIONS]
    files += [(book.getvalue(), "card.xlsx"), (german.encode(), "CARD.CSV"), (ends, "card.csv"), (pmml(), "card.pmml")]
    for content, name in files:
        assert scored(content, name) == pytest.approx(points_of(history()), abs=1e-7)


def test_a_faulty_card_is_refused_by_name(scored):
    def changed(old, new):
        return card().replace({"Bin": {old: new}})

    special = pd.concat([card().assign(Count=9), card()[1:2].assign(Bin="Special", Count=4)])
    laughs = b'<!DOCTYPE a [<!ENTITY b "bbbb"><!ENTITY c "&b;&b;&b;">]><PMML>&c;</PMML>'
    deep = pmml().replace(b"<True/>", b'<CompoundPredicate booleanOperator="or">' * 50 + b"</CompoundPredicate>" * 50)
    for content, name, fault in [
        (changed("[2000.00, 3000.00)", "[2000, 2900)"), "c.csv", "Income: the bins leave a gap"),
        (changed("[1.00, 3.00)", "[1, 3]"), "c.csv", r"Late payments: the bins '\[1, 3\]' and .* overlap, .* at 3"),
        (changed("(-inf, 2000.00)", "[1500, 2000)"), "c.csv", "Income: the bins leave a gap"),
        (changed("['Office']", "['Ofice']"), "c.csv", "Job: no bin holds 'Office'"),
        (changed("[3.00, inf)", "many"), "c.csv", "'many' is no range"),
        (card().query("Bin != 'Missing'"), "c.csv", "Debt ratio: past applications have blanks"),
        (card().replace("Income", "Incom"), "c.csv", "Incom"),
        (card().assign(Points=-card()["Points"]), "c.csv", "more points mean more risk"),
        (card().assign(Points="nan"), "c.csv", "Line 2 names the base points"),
        (card("analyst").replace("office", "Ofice"), "c.csv", "Job: the bin 'Ofice' names"),
        (pmml().replace(b"NA</Array>", b"N.A.</Array>"), "c.pmml", "Job: the bin '#1' names"),
        (card().replace({"2000.00": "2.000", "3000.00": "3.000"}, regex=True), "c.csv", "Income: all past values"),
        (card().assign(Points="1,125"), "c.csv", "could be a decimal or thousands"),
        (pd.concat([card(), card()[1:4].assign(Variable="INCOME", Points=1)]), "c.csv", "Income: .* overlap"),
        (pd.concat([card(), card()[:1]]), "c.csv", "more than one row of base points"),
        (pd.concat([card(), card()[:1].assign(Variable="")]), "c.csv", "needs a field's name"),
        (b"Base points,250\n" + card()[1:].to_csv(index=False).encode(), "c.csv", "above the header"),
        (card().assign(Score=1), "c.csv", "more than one column of points"),
        (card().assign(Points=1e308), "c.csv", "Line 2 needs"),
        (special, "c.csv", "Some values of Income are Special"),
        (pd.concat([card()] * 300), "c.csv", "limit of 3,000 bins"),
        (history(), "c.csv", "no header of a points table"),
        (pmml("<LocalTransformations><DerivedField/></LocalTransformations>"), "c.pmml", "DerivedField"),
        (pmml().replace(b"Scorecard", b"TreeModel"), "c.pmml", "must hold one Scorecard"),
        (pmml()[:-9], "c.pmml", "not valid XML"),
        (laughs, "c.xml", "DOCTYPE"),
        (deep, "c.pmml", "does not read"),
        (b" " * 6_000_000, "c.pmml", "limit of 5 MB"),
    ]:
        with pytest.raises(InputError, match=fault):
            scored(content, name)


@pytest.fixture
def added(init, tmp_path):
    card().to_csv(file := tmp_path / "card.csv")
    table = history().assign(points=points_of(history()))

    def add(*options, table=table):
        return init("--model-file", file, "--scores", "points", *options, table=table)

    return add


def test_the_cut_off_and_the_lenders_points_are_checked(added, folder):
    other = history().assign(points=points_of(history()) + (np.arange(500) == 7))
    assert "needs its cut-off" in added()[2]
    assert "decides every past application alike" in added("--cutoff", 122)[2]
    assert " in 1 of 500 rows" in added("--cutoff", CUTOFF, table=other)[2]
    assert WorkspaceFolder(folder).versions == {}


def test_a_card_decides_explains_and_writes_in_points(added, folder, contest):
    table = history()
    expected = points_of(history())
    cutoff = float(np.sort(expected)[250])  # many borrowers have exactly these points
    code, _, told = added("--cutoff", cutoff)
    assert code == 0
    assert "in all 500 rows" in told
    workspace = open_workspace(folder)
    deployment = WorkspaceFolder(folder).deployment()
    scores = workspace.score(table.drop(columns="Outcome"))
    assert scores["points"].to_numpy() == pytest.approx(expected, abs=1e-7)
    assert scores["approved"].tolist() == (expected >= cutoff - 1e-9).tolist()

    training = table.iloc[deployment.dataset.split[0]]
    space = deployment.space
    step = {name: space.scale[space.schema.column(name)] for name, _ in BINS}
    choices = {"Income": [1999, 2000, 2999, 3000], "Late payments": [0, 1, 2, 3], "Job": ["Office", "Café"]}
    refused = [int(row) for row in deployment.dataset.split[1] if expected[row] < cutoff - 1e-9]
    for row in refused[:6]:
        result = workspace.assess(row, lock=["Debt ratio"])
        own = table.iloc[[row]]
        assert result["decision"]["points"] == pytest.approx(expected[row])
        assert result["decision"]["cutoff"] == pytest.approx(cutoff)
        for reason in result["reasons"]:
            usual = points_of(training.assign(**{reason["field"]: own[reason["field"]].item()})) - points_of(training)
            assert reason["effect"] == pytest.approx(usual.mean(), abs=1e-5)
        every = list(itertools.product(*([own[name].item(), *values] for name, values in choices.items())))
        tried = pd.DataFrame(every, columns=list(choices)).assign(**{"Debt ratio": own["Debt ratio"].item()})
        moves = sum(((tried[name] - own[name].item()) / step[name]) ** 2 for name in ("Income", "Late payments"))
        distances = np.sqrt(moves + (tried["Job"] != own["Job"].item()))[points_of(tried) >= cutoff - 1e-9]
        nearest = result["counterfactuals"][0]
        assert nearest["distance"] == pytest.approx(distances.min())
        assert nearest["proven_nearest"]
        assert all(points_of(own.assign(**c["changes"])) >= cutoff - 1e-9 for c in result["counterfactuals"])
    assert json.loads(contest("models", "list", "--json")[1].splitlines()[-1])["cutoff"] == cutoff

    has = f"{expected[refused[0]]:g} points"
    visitor = Visitor()
    Choosing(visitor.journey).choose_row(refused[0])
    assert f"You have {has}. Approval needs {cutoff:g} points." in visitor.open("dashboard").text
    for page in ("explanations", "opinions", "evidence", "dispute"):
        assert "could not be" not in visitor.open(page).text
    assert "could not be" not in visitor.unfold("dashboard", "findings", "unused").text
    office = Office(folder)
    case = office.file(
        office.applicant(refused[0], threshold=deployment.spec.threshold), {"Late payments": 0, "Income": 3500}
    )
    office.decide(office.rule(case, "accepted"), "overturned")
    letter = pdf_text(downloads.letter(office.first, case.reference))
    assert f"The scorecard gives {has}, which is under the cut-off of {cutoff:g} points." in letter
    assert "from 0 to 1" not in letter + pdf_text(downloads.dossier(office.first, case.reference))


def test_a_card_that_repeats_itself_is_not_taken_for_utf_16():
    rows = f"Home,{'a_' * 190}a,1\n" * 250
    assert from_file(f"Variable,Bin,Points\n{rows}".encode(), "card.csv").inputs == ["Home"]


def test_a_typographic_minus_in_a_small_utf_8_file_is_a_minus():
    read = from_file("Variable,Bin,Points\nAge,<40,−10\nAge,>=40,20\n".encode(), "card.csv")
    assert [each.points for each in read.characteristics[0].bins] == [-10, 20]
