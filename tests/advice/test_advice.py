import numpy as np
import pytest
from sklearn.neighbors import NearestNeighbors

from contest_core.advice.checking import check_first
from contest_core.advice.lasting import Candidates
from contest_core.advice.oddities import contradictions
from contest_core.advice.typicality import Repayers
from contest_core.explainers.counterfactual import Counterfactual, rooms_within
from contest_core.explainers.counterfactual.search import nearest
from contest_core.schema import Space
from tests.support import black_box, inquire, uniform_space


@pytest.mark.parametrize(
    ("changes", "kind"),
    [
        ({"credit_amount": 1000, "duration": 6}, "feasible"),
        ({"credit_amount": 1382}, "contesting"),
        ({"own_telephone": "A192", "age": 50}, "contesting"),
        ({"duration": 6, "credit_amount": 1382}, "contesting"),
        ({"duration": 6, "own_telephone": "A192"}, "mixed"),
        ({"credit_history": "A34"}, "mixed"),
        ({"employment": "A71"}, "mixed"),
        ({"other_payment_plans": "A141"}, "mixed"),
    ],
)
def test_kinds(home, changes, kind):
    assert inquire(home, 929, "paper-deep").alternatives.kind(Counterfactual(changes, 0, 0, False)) == kind


def test_each_group_holds_its_own_kind_and_all_flip_as_displayed(home, workspace, refused):
    seen = set()
    for row in refused:
        inquiry = inquire(home, row)
        ways = inquiry.alternatives
        groups = {
            "feasible": [*ways.feasible.found, *(advice.counterfactual for advice in ways.leading.values())],
            "contesting": ways.contesting.found,
        }
        for kind, found in groups.items():
            assert {ways.kind(c) for c in found} <= {kind}
            assert max((len(c.changes) for c in found), default=0) <= 3
            if found:
                seen.add(kind)
        shown = [*groups["feasible"], *groups["contesting"], *ways.of_any_kind.found]
        typed = [
            {n: inquiry.schema[n].show(v) for n, v in (inquiry.applicant.values | c.changes).items()} for c in shown
        ]
        assert workspace.score(typed).approved.all()
    assert seen == {"feasible", "contesting"}


def test_the_rivals_of_advice_are_counted_on_the_advised_record(home, refused):
    inquiry = next(inquiry for row in refused if (inquiry := inquire(home, row)).alternatives.advice)
    for advice in inquiry.alternatives.advice:
        point = advice.counterfactual.point(inquiry.subject)
        assert advice.rivals.hits == (inquiry.deployment.others.rivals.scores(point[None]) > 0.5).sum()


class Cutoffs(list):
    """Rivals, each of which approves above its own value of the first field."""

    def scores(self, rows, first=None):
        return (rows[:, 0] > np.array(self[:first])[:, None]).astype(float)


@pytest.mark.parametrize(
    ("cutoffs", "least", "most"), [([10] * 9 + [99], 63, 65), ([55, 70, 80], 81, 100), ([55, 200], None, None)]
)
def test_lasting_advice_keeps_a_margin_and_wins_nine_rivals_in_ten(cutoffs, least, most):
    subject = black_box(uniform_space("a", "b"), lambda rows: rows[:, 0] / 100, [40, 50])
    rooms = rooms_within(subject, {})
    found = Candidates(subject, rooms, 2, nearest(subject, rooms, 2).found, Cutoffs(cutoffs)).lasting()
    if least is None:
        assert found is None
    else:
        assert least <= found.changes["a"] <= most


@pytest.mark.parametrize(("cutoffs", "safer"), [([55, 200], True), ([10], False)])
def test_where_nothing_lasts_safer_advice_is_offered_only_if_it_gains(cutoffs, safer):
    subject = black_box(uniform_space("a", "b"), lambda rows: np.where(rows[:, 0] > 50, 0.55, 0.4), [40, 50])
    rooms = rooms_within(subject, {})
    candidates = Candidates(subject, rooms, 2, nearest(subject, rooms, 2).found, Cutoffs(cutoffs))
    assert candidates.lasting() is None
    if safer:
        assert 55 < candidates.safest().changes["a"] <= 60
    else:
        assert candidates.safest() is None


def test_only_entries_that_could_have_decided_are_to_be_checked_and_the_desks_counts_break_a_tie():
    subject = black_box(uniform_space("a", "b", "c"), lambda rows: (rows[:, 0] + rows[:, 1]) / 200, [40, 40, 40])
    for label in "ab":
        assert [suspect.field for suspect in check_first(subject, {label: 30, "c": 30})] == [
            label,
            *{"a", "b"} - {label},
        ]


def test_a_flip_on_a_protected_field_is_flagged(home):
    flips = inquire(home, 929, "paper-deep").alternatives.protected_flips
    assert [flip.changes for flip in flips] == [{"foreign_worker": "A202"}]


def test_more_and_less_both_helping_is_flagged():
    subject = black_box(uniform_space("a", "b"), lambda r: (abs(r[:, 0] - 50) > 10) | (r[:, 1] > 70), [50, 50])
    (pair,) = contradictions(subject, rooms_within(subject, {}), [])
    assert pair.up.changes == {"a": 61}
    assert pair.down.changes == {"a": 39}


def test_typicality_against_scikit_learn():
    whole = uniform_space("a", "b", "c")
    space = Space(whole.schema, whole.rows[:300], whole.repaid[:300])
    index = NearestNeighbors(n_neighbors=5).fit(space.rows[space.repaid] / space.scale)
    for point in [*whole.rows[300:305], np.array([400.0, 0, 0])]:
        expected = np.mean(index.kneighbors()[0].mean(axis=1) >= index.kneighbors([point / space.scale])[0].mean())
        assert Repayers(space, (0, 1, 2)).typicality(point) == pytest.approx(expected)
