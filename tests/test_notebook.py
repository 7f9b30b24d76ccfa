"""Contest from Python alone."""

import html
import json
import pickle
import re
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from contest_core import InputError, create_workspace, open_workspace

FIELDS = ["income", "debt", "years"]
pytestmark = pytest.mark.filterwarnings("ignore::UserWarning")


@pytest.fixture(scope="module")
def loans():
    rng = np.random.default_rng(3)
    table = pd.DataFrame(rng.integers(1, 90, (700, 3)), columns=FIELDS)
    table["bad"] = (table.debt - table.income + rng.normal(0, 25, 700) > 10).astype(int)
    table.insert(0, "id", [f"A{at}" for at in range(700)])
    return table[:500], table[500:]


def linear(past, columns=FIELDS):
    return make_pipeline(StandardScaler(), LogisticRegression()).fit(past[columns], past.bad)


@pytest.fixture(scope="module")
def own(loans, tmp_path_factory):
    past, later = loans
    forest = RandomForestClassifier(20, min_samples_leaf=20, random_state=0).fit(past[FIELDS], past.bad)
    rivals = [forest, linear(past[:250]), linear(past[250:], ["debt", "income"])]
    model = linear(past)
    home = tmp_path_factory.mktemp("own")
    create_workspace(past, target="bad", good=0, model=model, holdout=later, rivals=rivals, home=home)
    return open_workspace(home), model, rivals


def test_own_rivals_vote_with_their_own_scores_after_reopening(own, loans):
    (workspace, model, rivals) = own
    person = loans[1].iloc[[4]]
    result = workspace.assess(applicant=person.iloc[0])
    assert result["id"] == "A504"
    assert result["decision"]["probability_good"] == pytest.approx(model.predict_proba(person[FIELDS])[0, 0])
    expected = [rival.predict_proba(person[rival.feature_names_in_])[0, 0] for rival in rivals]
    assert list(result.table("rivals").probability_good) == pytest.approx(expected)


def test_slips_are_named(own, loans):
    (workspace, model, rivals) = own
    past = loans[0]
    unfitted = {"a": rivals[0], "b": LogisticRegression()}
    for given, fault in [([*rivals, rivals[1]], "Rival 4: .* rival 2"), (unfitted, "Rival 2"), ([5], "Rival 1")]:
        with pytest.raises(InputError, match=fault):
            create_workspace(past, target="bad", good=0, model=model, rivals=given)
    for choice, fault in [({"limits": {"debt": (5, None)}}, "minimum"), ({"model": model}, "add_model")]:
        with pytest.raises(InputError, match=fault):
            workspace.assess(0, **choice)
    for slip in ({"correct": ["debt"]}, {"evidence": 5}, {"rules": 5}, {"limits": 5}, {"row": None, "applicant": 5}):
        with pytest.raises(InputError):
            workspace.assess(**{"row": 0} | slip)
    for slip, fault in [
        ({"scores": past.bad}, "name of a column"),
        ({"policy": 5}, "path"),
        ({"policy": {"x": 1}}, "x"),
    ]:
        with pytest.raises(InputError, match=fault):
            workspace.add_model(model, **slip)
    mostly_repaid = past[(past.bad == 0) | (past.index % 2 == 0)]
    with pytest.warns(UserWarning, match="Is “1” really the good outcome"):
        create_workspace(mostly_repaid, target="bad", good=1, model=model, rivals=rivals)


def test_own_scores_check_the_model(own, loans):
    (_, model, rivals) = own
    past = loans[0]
    chances = model.predict_proba(past[FIELDS])[:, 1]
    options = {"target": "bad", "good": 0, "model": model, "rivals": rivals, "scores": "pd"}
    with warnings.catch_warnings(record=True, action="always") as told:
        create_workspace(past.assign(pd=chances), **options)
    assert not [note for note in told if "unchecked" in str(note.message)]
    with pytest.raises(InputError):
        create_workspace(past.assign(pd=chances[::-1]), **options)


def test_a_wide_table_is_not_refused_for_contests_own_rules():
    rng = np.random.default_rng(0)
    table = pd.DataFrame(rng.integers(1, 90, (300, 110)), columns=[f"income_{at}" for at in range(110)])
    table["bad"] = (table.mean(axis=1) + rng.normal(0, 1, 300) < 44).astype(int)
    model, rival = (linear(part, list(table.columns[:-1])) for part in (table, table[:200]))
    assert create_workspace(table, target="bad", good=0, model=model, rivals=[rival]).score(table[:1]).shape[0] == 1


def test_a_rival_may_not_see_more_than_the_model(loans):
    past = loans[0]
    with pytest.raises(InputError, match=r"Rival 1: .*years"):
        create_workspace(past, target="bad", good=0, model=linear(past, FIELDS[:2]), rivals=[linear(past)])


def test_the_audit_keeps_the_order_and_the_models_decisions(own, loans):
    (workspace, model, _) = own
    later = loans[1][:40][::-1]
    audit = workspace.audit(later)
    assert list(audit.id) == list(later.id)
    assert list(audit.approved) == list(model.predict(later[FIELDS]) == 0)


def test_validation_counts_the_refusals_that_repaid(own, loans):
    (workspace, model, _) = own
    later = loans[1][:60]
    refused = later[model.predict(later[FIELDS]) == 1]
    first = workspace.validate(later).iloc[0]
    assert first.ground == "all"
    assert first.refusals == len(refused)
    assert first.repaid == pytest.approx(1 - refused.bad.mean())


def test_what_people_naturally_pass(workspace):
    first, second = workspace.assess([929, np.int64(735)])
    assert [first["id"], second["id"]] == [workspace.assess(row)["id"] for row in (929, 735)]
    named = workspace.assess(applicant=second["record"] | {"id": "K-7"}, rules={"rules": second["rules"][:1]})
    assert named["id"] == "K-7"
    assert named["rules"] == second["rules"][:1]
    assert named["decision"] == second["decision"]
    assert workspace.assess(applicant=pd.Series(second["record"], name=12))["id"] == "12"
    with pytest.raises(InputError, match="applicant="):
        workspace.assess(second["record"])
    with pytest.raises(InputError, match="duratoin"):
        workspace.assess(applicant=second["record"] | {"duratoin": 6})


def test_charts_and_tables_hold_the_assessments_numbers(workspace):
    result = workspace.assess(735)
    found = [way["probability_good"] for way in result["counterfactuals"]]
    assert list(result.figure("counterfactuals").data[1].x[1:]) == pytest.approx(found)
    assert list(result.table("counterfactuals").probability_good) == found
    assert sum(sum(bars.y) for bars in result.figure("vote").data[:2]) == result["multiplicity"]["models"]
    assert result.table("rivals").approves.sum() == result["multiplicity"]["approve"]
    assert result.figure("anchor").data[0].x[-1] == pytest.approx(result["anchor"]["steps"][-1]["precision"])
    for name, column in (("lime", "weight"), ("reasons", "effect")):
        assert abs(result.figure(name).data[0].x[0]) == pytest.approx(result.table(name)[column].abs().max())
    assert list(result.table("findings").ground) == [finding["ground"] for finding in result["findings"]]
    with pytest.raises(InputError, match="counterfactuals"):
        result.figure("shap")


def test_the_saved_page_is_the_dashboard_and_loads_nothing(workspace, tmp_path):
    result = workspace.assess(735, correct={"duration": 6}, language="de")
    result.to_html(path := tmp_path / "one.html")
    page = path.read_text("utf-8")
    assert '<html lang="de">' in page
    assert result["decision"]["model"] in page
    assert page.count("<h3>") == 6
    assert len(re.findall('<i class="(?:yes|no)[ "]', page.split('class="ballot')[1].split("</div>")[0])) == 200
    assert not re.search(r"<script|src=|href=|url\(|@import", page)
    assert page in html.unescape(result._repr_html_())


def test_a_pickle_holds_the_results_alone(workspace):
    content = pickle.dumps(result := workspace.assess(735))
    assert len(content) < 100_000
    assert pickle.loads(content).to_dict() == result.to_dict()


def test_the_example_notebook_runs(few_rivals):
    names = {}
    for cell in json.loads((Path(__file__).parents[1] / "examples/notebook.ipynb").read_bytes())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), names)
    assert names["result"]["decision"]["approved"] is False
    assert names["result"]["failed"] == []
