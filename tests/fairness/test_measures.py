import json
import re

import numpy as np
import pytest
from fairlearn import metrics
from sklearn.metrics import precision_score

from contest_core.desk.access import demo
from contest_core.errors import InputError
from contest_core.fairness import gaps, groups, loop
from contest_core.fairness.explanation import biased_by, shap_values
from contest_core.fairness.proxies import Guess, proxies
from contest_core.fairness.simulation import Trial, reweighing
from contest_core.models.process import Recipe
from contest_core.schema import Condition, Schema, Space
from contest_core.workspace.folder import WorkspaceFolder
from tests.lender import history
from tests.pages import Visitor
from tests.support import fitted, number, small_space

SECOND = Condition(field="group", above=0)


def planted(seed, bias=2.5, count=1000):
    """Repayment as recorded depends on merit, and directly on the group. `echo` is a noisy copy of the group."""
    rng = np.random.default_rng(seed)
    group = rng.integers(2, size=count)
    merit, noise = rng.integers(0, 101, (2, count))
    rows = np.column_stack([group, merit, noise, np.round(50 * group + rng.uniform(0, 100, count))]).astype(float)
    schema = Schema(fields=(number("group", 0, 1), number("merit"), number("noise"), number("echo", 0, 150)))
    return Space(schema, rows, (merit - 50) / 10 - bias * (group - 0.5) + rng.logistic(size=count) > 0)


def test_a_worked_example():
    # Each side's true negatives, false positives, false negatives and true positives.
    counts = [30, 10, 20, 40, 10, 10, 8, 72]
    favoured, repaid, approved = (
        np.repeat([[a, b, c] for a in (0, 1) for b in (0, 1) for c in (0, 1)], counts, 0).T == 1
    )
    assert gaps.gap_values(groups.Sides(~favoured, favoured), repaid, approved) == pytest.approx(
        {
            "statistical_parity": 0.5 - 0.82,
            "equal_opportunity": 40 / 60 - 0.9,
            "error_rate_balance": 0.25 - 0.5,
            "equalised_odds": (40 / 60 - 0.9 - 0.25) / 2,
            "predictive_parity": 0.2 - 10 / 82,
        }
    )


@pytest.mark.parametrize("seed", range(3))
def test_gaps_agree_with_fairlearn_and_intervals_with_the_normal_formula(seed):
    inside, repaid, approved = np.random.default_rng(seed).random((3, 900)) < [[0.3], [0.7], [0.6]]
    found = gaps.gaps(groups.Sides(inside, ~inside), repaid, approved, np.random.default_rng(0))
    peers = {
        "statistical_parity": metrics.selection_rate,
        "equal_opportunity": metrics.true_positive_rate,
        "error_rate_balance": metrics.false_positive_rate,
        "predictive_parity": lambda truth, said: 1 - precision_score(truth, said),
    }
    rates = metrics.MetricFrame(metrics=peers, y_true=repaid, y_pred=approved, sensitive_features=inside).by_group
    for name in peers:
        both = np.array([rates[name][True], rates[name][False]])
        gap = found[name]
        margin = 1.96 * np.sqrt((both * (1 - both) / gap.sizes).sum())
        assert gap.value == pytest.approx(both[0] - both[1])
        assert gap.interval == pytest.approx((gap.value - margin, gap.value + margin), abs=0.15 * margin)


@pytest.mark.parametrize("size", [0, 1, 5])
def test_a_tiny_group_gets_its_count_and_no_interval(size):
    inside = np.arange(100) < size
    even = np.arange(100) % 2 == 0
    gap = gaps.gaps(groups.Sides(inside, ~inside), even, even, np.random.default_rng(0))["statistical_parity"]
    assert gap.sizes[0] == size
    assert gap.interval is None
    assert (gap.value is None) == (size < 2)


def test_reweighing_makes_the_weighted_label_rates_equal():
    space = planted(0)
    young = Condition(field="merit", at_most=30)
    weights = reweighing([SECOND, young], space)
    for second in (0, 1):
        for low in (False, True):
            cell = (space.rows[:, 0] == second) & ((space.rows[:, 1] <= 30) == low)
            assert np.average(space.repaid[cell], weights=weights[cell]) == pytest.approx(space.repaid.mean())


def test_counterexamples_differ_only_where_they_should(home):
    space = home.deployment().space
    rng = np.random.default_rng(0)
    chosen = [groups.read_group(space.schema, *pair) for pair in (("age", "..25"), ("personal_status", "A92,A94"))]
    columns = [space.schema.column(group.field) for group in chosen]
    for point in space.rows[:40]:
        rows = loop.across_groups(point, chosen, space, rng)
        assert [set(np.flatnonzero(row != point)) for row in rows] == [{columns[0]}, {columns[1]}, set(columns)]
        for group in chosen:
            assert groups.sides_of(group, space.schema, np.array([point, rows[-1]])).deprived.sum() == 1
        plain = loop.all_but(point, ["duration", "checking_status"], space, rng)
        assert (plain[:, :2] == point[:2]).all()
        assert (plain[:, 2:] != point[2:]).any()


@pytest.mark.parametrize("family", ["forest", "boosting", "logistic"])
def test_shap_values_add_up_and_match_brute_force(family):
    space = small_space(np.random.default_rng(1), blanks=True)
    model = fitted(space, family)[0]
    point = space.rows[60]
    background = space.rows[:50]
    effects = np.array(list(shap_values(model, space, point).values()))
    assert effects.sum() == pytest.approx(model.score(point[None])[0] - model.score(background).mean(), abs=1e-6)
    turns = np.argsort(np.random.default_rng(0).random((400, 5)), axis=1)

    def worth(known):
        return model.score(np.where(known, point, background)).mean()

    direct = [np.mean([worth(turn <= turn[at]) - worth(turn < turn[at]) for turn in turns]) for at in range(5)]
    assert effects == pytest.approx(direct, abs=0.02)


def test_an_explanation_is_biased_only_in_the_direction_that_widens_the_gap():
    schema = planted(0).schema
    for member, effect, biased in [
        (1, -0.1, True),
        (1, 0.1, False),
        (0, 0.1, True),
        (0, -0.1, False),
        (1, -0.009, False),
    ]:
        assert (
            bool(biased_by({"group": effect, "merit": 1.0}, [SECOND], schema, np.array([member, 0.0, 0, 0]))) == biased
        )


def test_a_planted_proxy_is_found_and_noise_is_not():
    found = proxies(SECOND, planted(0), ["group", "merit", "noise", "echo"])
    assert [name for name, guess in found.by_field.items() if guess.clear] == ["echo"]
    assert found.by_field["echo"].auc == pytest.approx(7 / 8, abs=0.04)  # two unit squares, half a side apart


def test_the_loop_reduces_reliance_on_a_planted_bias():
    recipe = Recipe(family="forest", settings={"n_estimators": 15, "min_samples_leaf": 3})
    reliance = []
    for seed in range(3):
        trial = Trial(planted(seed), ["group", "merit", "noise"], [SECOND], 60, seed, recipe)
        rows = trial.split()[2].rows
        one, other = (np.where(np.arange(4) == 0, side, rows) for side in (0, 1))
        models = map(trial.model, ["faircaipi", "unchanged", "active_learning", "drop_field"])
        reliance.append([np.mean(model.score(one) - model.score(other)) for model in models])
    fair, unchanged, active, dropped = np.mean(reliance, axis=0)
    assert 0 == dropped < fair < 0.9 * min(unchanged, active)


@pytest.mark.parametrize(
    ("name", "text", "words"),
    [
        ("Age", "18..25", "Age is 18 to 25 years"),
        ("age", "30", "Age is 30 years"),
        ("personal_status", "woman who is not single, or single man", "“woman who is not single, or single man”"),
        ("foreign_worker", "a202", "“yes”"),
    ],
)
def test_a_group_is_read_as_people_type_it(german, name, text, words):
    assert groups.read_group(german.schema, name, text).words(german.schema).endswith(words)


def test_a_group_with_nobody_in_it_is_refused(home):
    with pytest.raises(InputError, match="Nobody"):
        groups.checked([Condition(field="personal_status", levels=("A95",))], home.deployment().space)


def test_the_command_prints_each_method_with_intervals(contest):
    group = ["--protected", "personal_status", "--deprived", "A92"]
    code, out, err = contest("fairness", *group, "--rounds", 0, "--seeds", 2, "--json")
    lines = {line["method"]: line for line in map(json.loads, out.splitlines())}
    assert code == 0
    assert len(lines) == 5
    assert "Sex cannot be recovered" in err
    assert lines["faircaipi"]["gaps"] == lines["unchanged"]["gaps"] != lines["drop_field"]["gaps"]
    for line in lines.values():
        assert line["seeds"] == 2
        assert list(line["gaps"]) == list(gaps.GAPS)
        assert all(m["low"] <= m["mean"] <= m["high"] for m in (line["accuracy"], *line["gaps"].values()))
    assert "150 rows" in contest("fairness", *group, "--rounds", 151)[2]
    assert "one --deprived for each" in contest("fairness", *group, "--protected", "age")[2]


def measures_in(tree):
    if isinstance(tree, dict):
        yield from [tree] if "mean" in tree else (measure for part in tree.values() for measure in measures_in(part))


@pytest.fixture
def rare(init):
    """A workspace in which one person is 80 years old, and twelve are 75."""
    table = history(120)
    table.loc[:12, "Age"] = [80, *[75] * 12]
    assert init(table=table)[0] == 0


def test_the_command_counts_a_small_group_and_keeps_intervals_within_what_can_be(rare, contest):
    def run(ages, *options):
        return contest("fairness", "--protected", "Age", "--deprived", ages, "--rounds", 0, "--seeds", 2, *options)

    _, out, err = run("80")
    assert re.findall(r"mean size of the gaps +(.*)", out) == ["too few"] * 5
    assert "1 in this group, and 119 others. That is too few" in err
    for ages, people in (("80", 1), ("75", 12)):
        for line in map(json.loads, run(ages, "--json")[1].splitlines()):
            assert line["people"] == {"Age": {"deprived": people, "favoured": 120 - people, "too_few": list(gaps.GAPS)}}
            of_gaps = [*line["gaps"].values(), line["width"], line["against_faircaipi"]["width"]]
            assert {(m["low"], m["high"]) for m in of_gaps} == {(None, None)}
            assert (line["width"]["mean"] is None) == (people == 1)
            shares = measures_in({name: line[name] for name in ("accuracy", "precision", "recall", "f1")})
            assert all(0 <= end <= 1 for measure in shares for end in measure.values() if end is not None)


def test_the_page_claims_nothing_about_a_group_of_one(rare, folder):
    demo.take_role(WorkspaceFolder(folder), "a visitor", "Demo officer 1")
    visitor = Visitor().open("fairness")
    key = visitor.app.multiselect[0].key
    text = visitor.set(key, ["Age"]).set(f"{key} Age", "80").text
    assert "Too few to measure" in text
    assert "No gap is clearly" not in text
    text = visitor.click("Start a review of these groups").click("Right").text
    assert "Mean size of the gaps: too few" in text
    assert not re.search(r"nan\b|0\.0 points|the gaps grew", text)


def test_a_proxy_is_never_surer_than_certain():
    assert Guess(0.98, 0.04).interval == pytest.approx((0.94, 1))
