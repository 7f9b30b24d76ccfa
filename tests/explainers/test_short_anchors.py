import numpy as np
import pytest

from contest_core.explainers.anchors import measure
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.options import Options
from contest_core.schema import all_hold
from tests.support import inquire


def test_a_short_anchor_holds_the_person_and_its_stated_precision(home, refused):
    shortened = 0
    for row in refused[:12]:
        person = inquire(home, row).explanations
        short = person.short_anchor
        subject = person.subject
        assert len(short.conditions) <= 4
        assert all_hold(short.conditions, subject.schema, subject.point[None]).all()
        if len(person.anchor.conditions) <= 4:
            assert short is person.anchor
            continue
        shortened += 1
        rows = person.nearby().draw(60_000, np.random.default_rng(row))
        covered = rows[all_hold(short.conditions, subject.schema, rows)]
        assert len(covered) / len(rows) == pytest.approx(short.coverage, abs=0.01)
        assert subject.agrees(covered).mean() == pytest.approx(short.agreement.precision, abs=0.02)
        first = measure(subject, person.anchor.conditions[:4], person.nearby(), np.random.default_rng(0))
        assert short.agreement.precision > first.precision - 0.02
    assert shortened >= 2


def test_a_certified_short_rule_is_found_where_the_anchor_is_long(home):
    """A single tree's anchor is its whole path, of which a few conditions often suffice."""
    deployment = home.deployment("paper-deep")
    found = 0
    for row in home.dataset.split[1][:30]:
        person = Explanations(inquire(home, int(row), model="paper-deep").subject, Options())
        if len(person.anchor.conditions) > 4 and (short := person.short_anchor).eligible:
            rows = person.nearby().draw(20_000, np.random.default_rng(1))
            assert person.subject.agrees(rows[all_hold(short.conditions, deployment.schema, rows)]).mean() > 0.94
            found += 1
    assert found >= 3
