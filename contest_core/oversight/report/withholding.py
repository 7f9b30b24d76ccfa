"""Split the same people in several ways, so that no small group is shown or follows from what is shown."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from contest_core.fairness.gaps import FEWEST
from contest_core.intervals import Share
from contest_core.schema import Flags

#: The group of those of whom it is not known.
UNKNOWN = ""
#: How many people there are with each combination of groups, one for each table, and each outcome.
Tally = Mapping[tuple[tuple[str, ...], bool], int]


@dataclass(frozen=True)
class Line:
    """One row of a table."""

    #: None for small groups alone.
    group: str | None
    share: Share
    #: Whether small groups are counted in it.
    pooled: bool = False


def split(tally: Tally, tables: int) -> list[list[Line]]:
    """The lines of each table. It has none if there is no safe way to show it.

    A table's small groups are counted together, or else with a larger one. Where one table's groups lie within
    another's, that alone would not hide them, so each choice is tried against all rows that are shown already.
    """
    found: list[list[Line]] = [[] for _ in range(tables)]
    if sum(tally.values()) < FEWEST:
        return found
    cells = np.array(sorted({groups for groups, _ in tally}), object)
    shares = [_shares(tally, at) for at in range(tables)]
    secrets = [np.isin(cells[:, at], names) for at in range(tables) for names in _secrets(shares[at])]
    shown = [np.ones(len(cells), bool)]
    for at in sorted(range(tables), key=lambda at: bool(_small(shares[at]))):
        for lines in _choices(shares[at]):
            rows = [cells[:, at] == line.group for line in lines if not line.pooled]  # the total gives the last
            if not _any_follows(secrets, [*shown, *rows]):
                shown += rows
                found[at] = lines
                break
    return found


def _shares(tally: Tally, at: int) -> dict[str, Share]:
    """The largest group first, and the unknown last."""
    people = Counter[str]()
    hits = Counter[str]()
    for (groups, hit), count in tally.items():
        people[groups[at]] += count
        hits[groups[at]] += count * hit
    order = sorted(people, key=lambda name: (name == UNKNOWN, -people[name], name))
    return {name: Share(hits[name], people[name]) for name in order}


def _small(shares: Mapping[str, Share]) -> list[str]:
    return [name for name, share in shares.items() if share.trials < FEWEST]


def _together(shares: Mapping[str, Share], names: Sequence[str]) -> Share:
    return Share(sum(shares[name].hits for name in names), sum(shares[name].trials for name in names))


def _secrets(shares: Mapping[str, Share]) -> list[list[str]]:
    """Each small group, and all of them together if even that is few."""
    small = _small(shares)
    each = [[name] for name in small]
    if 0 < _together(shares, small).trials < FEWEST:
        return [*each, small]
    return each


def _is_mixed(share: Share) -> bool:
    return 0 < share.hits < share.trials


def _choices(shares: Mapping[str, Share]) -> Iterator[list[Line]]:
    """The ones that lose least come first. A pool in which all fared alike would tell how each small group fared."""
    small = _small(shares)
    large = [Line(name, share) for name, share in shares.items() if name not in small]
    if not small:
        yield large
        return
    all_fared_alike = not _is_mixed(_together(shares, list(shares)))
    alone = _together(shares, small)
    if alone.trials >= FEWEST and (all_fared_alike or _is_mixed(alone)):
        yield [*large, Line(None, alone, pooled=True)]
    for host in reversed([name for name in shares if name not in small]):
        pool = Line(host, _together(shares, [host, *small]), pooled=True)
        if all_fared_alike or _is_mixed(pool.share):
            yield [pool if line.group == host else line for line in large]


def _any_follows(secrets: Sequence[Flags], rows: Sequence[Flags]) -> bool:
    """Whether adding and subtracting rows gives a secret, for a reader who knows which combinations occur."""
    if not secrets:
        return False
    known = np.array(rows, float).T
    wanted = np.array(secrets, float).T
    nearest = known @ np.linalg.lstsq(known, wanted, rcond=None)[0]
    return bool(np.isclose(nearest, wanted, atol=1e-6).all(axis=0).any())
