"""Every page, paper and route gives the same account of a decision, and it is the true one."""

import pytest

from tests.account.comparison import statements, untrue
from tests.account.conftest import LENDERS
from tests.account.oracle import one_of


@pytest.mark.parametrize("lender", LENDERS, ids=str)
def test_every_surface_says_what_a_plain_computation_finds(worlds, lender):
    world = worlds[lender]
    wrong = []
    for part, person in world.people.items():
        wrong += [f"{part}: {line}" for line in untrue(statements(world, person))]
    assert not wrong, "\n".join([*wrong, *map(str, world.people.items())])


def test_the_worlds_hold_what_has_gone_wrong_before(worlds):
    truths = [world.truth(person) for world in worlds.values() for person in world.people.values()]
    assert {truth.outcome for truth in truths} == {"approved", "referred", "refused"}
    assert {truth.standing for truth in truths} == {"undisputed", "disputed", "upheld", "overturned"}
    assert {truth.void for truth in truths} == {None, "ruled", "memorised", "mismatch", "unlike"}
    assert {truth.grounds["correction"] for truth in truths} >= {"found", "if_proven", "rejected", "not_claimed"}
    assert {truth.grounds["multiplicity"] for truth in truths} >= {"found", "not_found", "void"}
    assert {truth.person.language for truth in truths} == {"en", "de"}
    assert any(None in truth.person.record.values() for truth in truths)
    settled = {truth.rule(rule) for truth in truths for rule in truth.setting.rules}
    assert settled >= {one_of("conflict"), one_of("no_conflict"), one_of("unsettled")}
