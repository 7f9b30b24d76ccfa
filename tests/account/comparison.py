"""Holds what the surfaces say against the oracle, and against each other."""

from typing import NamedTuple

from contest_core.wording import languages
from tests.account.surfaces import READERS


class Statement(NamedTuple):
    surface: str
    fact: str
    said: object
    expected: object


def statements(world, person, readers=READERS):
    found = []
    with world.entered(), languages.using(person.language):
        for reader in readers:
            for surface, about, facts in reader(world, person):
                truth = world.truth(about)
                found += [Statement(surface, fact, said, truth.expected(fact)) for fact, said in facts]
    return found


def untrue(said):
    """Where the oracle allows several answers, the first surface's answer binds the others."""
    first = {}
    wrong = []
    for each in said:
        if not each.expected.allows(each.said):
            wrong.append(f"{each.fact}: {each.surface} says {each.said}, but the oracle {each.expected}")
            continue
        earlier = first.setdefault((each.fact.removesuffix(" given").removesuffix(" principal"), each.expected), each)
        if earlier.said != each.said:
            wrong.append(f"{each.fact}: {each.surface} says {each.said}, but {earlier.surface} {earlier.said}")
    return wrong
