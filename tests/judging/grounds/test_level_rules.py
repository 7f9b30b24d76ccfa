import pytest

from contest_core.errors import InputError
from contest_core.judging.grounds import monotonicity
from contest_core.judging.rules import Monotonicity, read_rules
from tests.support import inquire


@pytest.mark.parametrize("more", ["never_hurts", "never_helps"])
def test_a_rule_on_a_level_against_scoring_every_level(home, workspace, refused, more):
    field = home.dataset.schema["property_magnitude"]
    outcomes = set()
    for row in refused[:10]:
        person = inquire(home, row).explanations
        record = home.dataset.applicant(row).values
        table = workspace.score([{**record, field.name: code} for code in field.codes])
        scores = dict(zip(field.codes, table["probability_good"], strict=True))
        own = record[field.name]
        for level in field.codes:
            pairs = [(scores[level], scores[other]) for other in (field.codes if level == own else [own])]
            pairs = pairs if more == "never_hurts" else [pair[::-1] for pair in pairs]
            expected = any(worse - better >= 0.05 or better <= 0.5 < worse for better, worse in pairs)
            assert (
                monotonicity.check(person, Monotonicity(field=field.name, more=more, level=level)).conflict == expected
            )
            outcomes.add(expected)
    assert outcomes == {True, False}


def test_a_level_is_read_by_its_label_and_needs_a_field_of_levels(german):
    rule = {"kind": "monotonicity", "field": "Housing", "more": "never hurts", "level": "Owned"}
    assert german.schema["housing"].show(read_rules([rule], german.schema)[0].level) == "owned"
    for bad in (
        [rule | {"field": "age", "level": 30}],
        [rule | {"level": "tent"}],
        [rule, rule | {"more": "never_helps"}],
    ):
        with pytest.raises(InputError):
            read_rules(bad, german.schema)
