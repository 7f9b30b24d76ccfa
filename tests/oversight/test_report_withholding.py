"""No small group is shown, or follows from what is; and a ratio's interval is the published one."""

from collections import Counter

import numpy as np
import pytest

from contest_core.intervals import Share
from contest_core.oversight.report.approvals import ratio
from contest_core.oversight.report.withholding import UNKNOWN, Line, split


def tally(people):
    """From each combination of groups to its hits and its size."""
    found = Counter()
    for groups, (hits, size) in people.items():
        found[groups, True] = hits
        found[groups, False] = size - hits
    return +found


def one_table(groups):
    return split(tally({(name,): counts for name, counts in groups.items()}), 1)[0]


def test_a_group_of_ten_is_shown_and_one_of_nine_joins_the_next_smallest():
    lines = one_table({"a": (30, 60), "b": (5, 10), "c": (2, 9)})
    assert lines == [Line("a", Share(30, 60)), Line("b", Share(7, 19), pooled=True)]


def test_small_groups_stand_alone_only_if_they_are_many_and_did_not_all_fare_alike():
    assert one_table({"a": (30, 60), "b": (1, 6), "c": (0, 6)})[-1] == Line(None, Share(1, 12), pooled=True)
    lines = one_table({"a": (30, 60), "b": (0, 20), "c": (0, 6), "d": (0, 6)})
    assert lines == [Line("a", Share(30, 72), pooled=True), Line("b", Share(0, 20))]


def test_those_without_a_value_take_in_a_small_group_before_a_real_group_does():
    lines = one_table({"a": (30, 60), UNKNOWN: (50, 90), "c": (2, 3)})
    assert lines == [Line("a", Share(30, 60)), Line(UNKNOWN, Share(52, 93), pooled=True)]


def test_fewer_than_ten_in_all_give_no_table():
    assert one_table({"a": (4, 9)}) == []


def test_one_table_does_not_give_away_the_small_group_of_another():
    """Pooled with the smallest group, the divorced men would be all men less the single men."""
    people = {("man", "single man"): (30, 60), ("man", "divorced man"): (1, 3), ("woman", "woman"): (10, 40)}
    by_sex, by_status = split(tally(people), 2)
    assert by_sex == [Line("man", Share(31, 63)), Line("woman", Share(10, 40))]
    assert by_status == [Line("single man", Share(31, 63), pooled=True), Line("woman", Share(10, 40))]


@pytest.mark.parametrize("seed", range(40))
def test_no_sum_of_rows_is_a_small_group(seed):
    rng = np.random.default_rng(seed)
    fine = rng.choice(6, 90, p=rng.dirichlet(np.ones(6)))
    groups = np.array([fine // 2, fine, np.where(rng.random(90) < 0.97, fine % 3, 3)]).T.astype(str)
    hits = rng.random(90) < 0.4
    tables = split(Counter(zip(map(tuple, groups), hits.tolist(), strict=True)), 3)
    rows = [np.ones(90)]
    small = []
    for column, lines in zip(groups.T, tables, strict=True):
        few = [name for name, size in Counter(column).items() if size < 10]
        small += [column == name for name in few]
        for line in lines:
            members = (column == line.group) | (np.isin(column, few) & line.pooled)
            assert line.share == Share(hits[members].sum(), members.sum())
            assert members.sum() >= 10
            rows.append(members)
    assert any(tables)
    rank = np.linalg.matrix_rank(np.array(rows))
    assert [np.linalg.matrix_rank(np.array([*rows, members])) for members in small] == [rank + 1] * len(small)


def test_the_ratios_interval_is_that_of_koopmans_example():
    assert ratio(Share(36, 40), Share(16, 80)) == pytest.approx((4.5, 2.94, 7.15), abs=0.005)


def test_a_ratio_has_an_interval_where_nobody_or_everybody_is_approved():
    """With all approved, the ends are n / (n + 1.96²) for the group and its inverse for the reference."""
    assert ratio(Share(10, 10), Share(50, 50)) == pytest.approx((1, 10 / 13.8415, 53.8415 / 50), abs=1e-4)
    nobody = ratio(Share(0, 20), Share(50, 100))
    assert (nobody.value, nobody.low) == (0, 0)
    assert nobody.clear
