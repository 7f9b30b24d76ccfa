"""One characteristic's points for every value of its field, and what it leaves in doubt."""

import math
import re
from collections.abc import Iterable, Iterator
from itertools import groupby, pairwise

import numpy as np

from contest_core.errors import InputError
from contest_core.models.scorecards.card import MAX_BINS, REST, SPECIAL, Card, CardReading, Characteristic, number_of
from contest_core.models.scorecards.doubts import Choice, Doubt, RoundedEdge, Stretch
from contest_core.models.scorecards.steps import BELOW_ALL
from contest_core.schema import Array, Field, Value
from contest_core.schema.cells import BLANKS, as_text
from contest_core.wording import Text

_NO_BIN = -1


def looks_like_a_code(number: float) -> bool:
    """As bureaus write them: -9, 98 or 9999."""
    return (number < 0 and number.is_integer()) or bool(re.fullmatch(r"-?9+(\.9*)?[6-9]", f"{number:.15g}"))


class Ladder:
    """The field's values are cut into pieces, in each of which every bin gives the same answer.

    A level is a piece. A line of numbers is cut into each edge and the stretches between.
    """

    def __init__(self, card: Card, characteristic: Characteristic, field: Field, past: Array) -> None:
        self.field = field
        self.notes: list[str] = []
        #: Faults, unless the lender's scores show that the card is read rightly.
        self.unless_checked: list[str] = []
        self._card = card
        self._bins = characteristic.bins
        self._tests = [each.test(field) for each in self._bins]
        self._order = np.argsort(past, kind="stable")[: np.count_nonzero(~np.isnan(past))]
        #: The past values without the blanks, from low to high.
        self._past = past[self._order]
        self._has_blanks = len(self._past) < len(past)
        self._cut_into_pieces()
        self._winner, self._rival = self._holders()
        self._points = np.array([*(each.points for each in self._bins), math.nan])[self._winner]
        self.blank = self._of_blank()
        self._specials = self._special_rows()
        #: Whether it has a row Special that may be in use, though nothing shows for which values.
        self.has_idle_special = False
        self._shared: list[int] = []
        self.doubts: list[Doubt] = list(self._code_doubts())
        if not field.levels:
            self.doubts += [*self._shared_edges(), *self._rounded_edges()]
        self._check_overlaps()
        if field.levels:
            self._check_levels()
        else:
            self._check_numbers()

    def points_of(self, values: Array) -> Array:
        blank = math.nan if self.blank is None else self.blank
        return np.append(self._points, blank)[np.searchsorted(self._highs, values)]

    def runs(self, answers: Iterable[Stretch]) -> list[tuple[float, float]]:
        """Each run of values by its upper end, with its points. What no bin holds joins the next run."""
        highs = self._highs
        points = self._points
        for low, high, given in answers:
            finer = np.union1d(highs, [math.nextafter(low, -math.inf), high])
            points = np.where((finer >= low) & (finer <= high), given, points[np.searchsorted(highs, finer)])
            highs = finer
        runs = [run for run in zip(highs.tolist(), points.tolist(), strict=True) if not math.isnan(run[1])]
        if self.field.levels:
            return [(place + 0.5, given) for place, given in runs]
        return [run for run, after in pairwise([*runs, (0, math.nan)]) if run[1] != after[1]]

    @property
    def unscored(self) -> list[tuple[float, float]]:
        """The stretches of numbers that no bin holds."""
        found = []
        for is_bare, group in groupby(range(len(self._points)), np.isnan(self._points).__getitem__):
            pieces = list(group)
            if is_bare:
                found.append((float(self._lows[pieces[0]]), float(self._highs[pieces[-1]])))
        return found

    def _cut_into_pieces(self) -> None:
        if self.field.levels:
            self._lows = self._highs = np.arange(len(self.field.levels), dtype=float)
            return
        edges = set(self.field.kept_codes)
        for test in self._tests:
            read_as_blanks = self.field.special_codes if test.rank == SPECIAL else ()
            edges |= set(test.edges).difference(read_as_blanks)
        if len(edges) > 2 * MAX_BINS:
            raise InputError(Text("scorecards.too-many", most=MAX_BINS))
        pieces = []
        for low, high in pairwise([BELOW_ALL, *sorted(edge for edge in edges if abs(edge) < -BELOW_ALL), -BELOW_ALL]):
            pieces += [(math.nextafter(low, math.inf), math.nextafter(high, -math.inf)), (high, high)]
        self._lows, self._highs = np.array([piece for piece in pieces[:-1] if piece[0] <= piece[1]]).T

    def _holders(self) -> tuple[Array, Array]:
        """For each piece, the bin that counts, and any other that has as good a claim and gives other points."""
        winner = np.full(len(self._lows), _NO_BIN)
        rival = winner.copy()
        ranks = np.array([*(test.rank for test in self._tests), math.inf])
        points = np.array([*(each.points for each in self._bins), math.nan])
        for at, test in enumerate(self._tests):
            held = self._held(at)
            if not self._card.first_match:
                rival[held & (ranks[winner] == test.rank) & (points[winner] != points[at])] = at
            wins = held & (ranks[winner] > test.rank)
            winner[wins] = at
            rival[wins] = _NO_BIN
        return winner, rival

    def _held(self, at: int) -> Array:
        """A bin is asked only once between any two of its own edges."""
        test = self._tests[at]
        if self.field.levels:
            return np.array([test.holds(code) for code in self.field.codes])
        own = np.sort(test.edges)
        zones = np.searchsorted(own, self._lows, "left") + np.searchsorted(own, self._lows, "right")
        starts = np.flatnonzero(np.diff(zones, prepend=-1))
        answers = [test.holds(value) for value in self._lows[starts].tolist()]
        return np.repeat(answers, np.diff(starts, append=len(zones)))

    def _of_blank(self) -> float | None:
        holding = [each for each, test in zip(self._bins, self._tests, strict=True) if test.holds(None)]
        if len({each.points for each in holding}) > 1 and not self._card.first_match:
            raise self._overlap([each.text for each in holding], None)
        if holding:
            return holding[0].points
        if self._has_blanks or (self.field.may_be_blank and not self.field.formula):
            raise InputError(Text("scorecards.no-blank", name=self.field.name))
        return None

    def _special_rows(self) -> list[int]:
        """The rows named Special, apart from those that the table counts nobody in."""
        return [at for at, test in enumerate(self._tests) if test.unnamed and self._bins[at].count != 0]

    def _rows_within(self, low: float, high: float) -> slice:
        """Of `_past`, and of `_order`."""
        return slice(np.searchsorted(self._past, low, "left"), np.searchsorted(self._past, high, "right"))

    def _piece_of(self, value: float) -> int:
        return int(np.searchsorted(self._highs, value))

    def _shown(self, value: float) -> str:
        if self.field.levels:
            return self.field.codes[int(value)]
        return f"{value:.15g}"

    def _codes(self) -> list[float]:
        if not self.field.levels:
            return list(self.field.kept_codes)
        numbers = enumerate(map(number_of, self.field.codes))
        return [float(place) for place, number in numbers if number is not None and looks_like_a_code(number)]

    def _code_doubts(self) -> Iterator[Choice]:
        """A code that the card does not name may be Special, or Missing, or a number like any other."""
        specials = [self._bins[at].points for at in self._specials]
        counted = any(self._bins[at].count for at in self._specials)
        codes = self._codes()
        ordinary = np.unique(self._past[~np.isin(self._past, codes)])
        with_ordinary = set(self._winner[np.searchsorted(self._highs, ordinary)].tolist())
        unnamed = [code for code in codes if not self._is_named(code, with_ordinary)]
        for code in unnamed:
            piece = self._piece_of(code)
            stated = {}
            if len(specials) == 1:
                stated[CardReading.CODES_ARE_SPECIAL] = specials[0]
            if self.blank is not None:
                stated[CardReading.CODES_ARE_MISSING] = self.blank
            plausible = list(specials)
            if self._winner[piece] != _NO_BIN:
                stated[CardReading.CODES_ARE_NUMBERS] = float(self._points[piece])
                plausible.append(float(self._points[piece]))
            # Real blanks, or codes that the card names, explain why it has a row Missing.
            may_be_missing = not (self._has_blanks or self._card.first_match or unnamed != codes)
            if self.blank is not None and (may_be_missing or not plausible):
                plausible.append(self.blank)
            if counted and len(specials) == len(unnamed) == 1:
                plausible = specials
            if not plausible:
                continue
            self._points[piece] = plausible[0]
            rows = self._order[self._rows_within(code, code)]
            remote = tuple(stated.values())
            yield Choice("code", self.field.name, code, self._shown(code), rows, tuple(plausible), remote, stated)
        if specials and not self.field.levels:
            yield from self._unfound_codes(ordinary, specials)
        self.has_idle_special = bool(specials) and not codes
        if counted and not unnamed:
            self.unless_checked.append(Text("scorecards.special-in-use", name=self.field.name))

    def _is_named(self, code: float, with_ordinary: set[int]) -> bool:
        """By a bin that lists it or starts at it, or by a range that holds nothing but codes."""
        winner = self._winner[self._piece_of(code)]
        if winner == _NO_BIN:
            return False
        test = self._tests[winner]
        if self.field.levels and test.rank != REST and not test.edges:
            return True
        return float(self._shown(code)) in test.edges or winner not in with_ordinary

    def _unfound_codes(self, ordinary: Array, specials: list[float]) -> Iterator[Choice]:
        """The lender's scores may show that Special holds a value which did not stand out."""
        distinct, counts = np.unique(self._past, return_counts=True)
        suspects = {*ordinary[:4].tolist(), *ordinary[-4:].tolist(), *distinct[np.argsort(-counts)[:1]].tolist()}
        edges = {edge for test in self._tests for edge in test.edges}
        for value in sorted(suspects - set(self.field.kept_codes) - edges):
            points = float(self._points[self._piece_of(value)])
            rows = self._order[self._rows_within(value, value)]
            yield Choice("code", self.field.name, value, self._shown(value), rows, (points,), tuple(specials))

    def _inner_edges(self) -> Iterator[tuple[int, int, int]]:
        """Each piece that is the edge between two ranges, with the bin below it and the one above."""
        for piece in range(1, len(self._lows) - 1):
            lower = int(self._winner[piece - 1])
            upper = int(self._winner[piece + 1])
            is_edge = self._lows[piece] == self._highs[piece] and self._lows[piece] not in self.field.kept_codes
            between = _NO_BIN not in (lower, upper) and lower != upper
            if is_edge and between and self._winner[piece] in (lower, upper, _NO_BIN):
                yield piece, lower, upper

    def _shared_edges(self) -> Iterator[Choice]:
        """In "20-30" and "30-40", or in "<30" and ">30", the card does not say where 30 belongs."""
        unclear = []
        clear = []
        signs = set[CardReading]()
        for piece, lower, upper in self._inner_edges():
            edge = float(self._lows[piece])
            holding = [at for at in (lower, upper) if self._tests[at].holds(edge)]
            firm = [at for at in holding if edge not in self._tests[at].loose]
            if len(holding) == 2 and len(firm) == 1:  # as in "<=30" and "30-40"
                self._shared.append(piece)
                self._points[piece] = self._bins[firm[0]].points
                signs.add(CardReading.EDGE_IN_LOWER_BIN if firm == [lower] else CardReading.EDGE_IN_UPPER_BIN)
            elif len(holding) == 1 and not firm:
                clear.append((piece, lower, upper))
            elif not firm and not self._card.first_match:
                self._shared.append(piece)
                unclear.append((piece, lower, upper))
        if not unclear:
            return
        for piece, lower, upper in (*unclear, *clear):
            sides = {
                CardReading.EDGE_IN_UPPER_BIN: self._bins[upper].points,
                CardReading.EDGE_IN_LOWER_BIN: self._bins[lower].points,
            }
            stated = sides
            plausible = tuple(sides.values())
            if piece not in self._shared:
                stated = {}
                plausible = (float(self._points[piece]),)
            elif len(signs) == 1:
                plausible = tuple(sides[sign] for sign in signs)
            self._points[piece] = plausible[0]
            edge = float(self._lows[piece])
            rows = self._order[self._rows_within(edge, edge)]
            remote = tuple(sides.values())
            yield Choice("edge", self.field.name, edge, self._shown(edge), rows, plausible, remote, stated)

    def _rounded_edges(self) -> Iterator[RoundedEdge]:
        """An edge that is printed as 0.50 lies anywhere from 0.495 to 0.505."""
        numbers = self.field.numbers(self._past)
        is_finer: dict[int, bool] = {}
        for piece, lower, upper in self._inner_edges():
            decimals = max(self._tests[lower].decimals or 0, self._tests[upper].decimals or 0)
            if not 2 <= decimals <= 9 or piece in self._shared:
                continue
            edge = float(self._lows[piece])
            half = 10.0**-decimals / 2
            low = max(round(edge - half, 12), float(self._lows[piece - 1]))
            high = min(math.nextafter(round(edge + half, 12), -math.inf), float(self._highs[piece + 1]))
            if decimals not in is_finer:  # a split halfway between values with fewer decimals is printed in full
                is_finer[decimals] = not np.allclose(numbers.round(decimals - 1), numbers, 0, 1e-9, equal_nan=True)
            within = self._rows_within(low, high)
            yield RoundedEdge(
                self.field.name,
                f"{edge:.{decimals}f}",
                low,
                high,
                default=edge if self._winner[piece] == lower else math.nextafter(edge, -math.inf),
                below=self._bins[lower].points,
                above=self._bins[upper].points,
                rows=self._order[within],
                values=self._past[within],
                is_open=self._card.rounded and is_finer[decimals],
            )

    def _example(self, piece: int) -> float | None:
        """A past value in the piece, or else a legal one."""
        low = self._lows[piece]
        high = self._highs[piece]
        found = [*self._past[self._rows_within(low, high)][:1], *self.field.grid(low, high, 1)]
        return float(found[0]) if found else None

    def _overlap(self, bins: list[str], value: Value) -> InputError:
        return InputError(Text("scorecards.overlap", name=self.field.name, bins=bins[:5], value=self.field.show(value)))

    def _check_overlaps(self) -> None:
        for piece in np.setdiff1d(np.flatnonzero(self._rival != _NO_BIN), self._shared).astype(int):
            if (example := self._example(piece)) is not None:
                bins = [self._bins[at].text for at in (self._winner[piece], self._rival[piece])]
                raise self._overlap(bins, self.field.decode(example))

    def _check_levels(self) -> None:
        field = self.field
        for place, code in enumerate(field.codes):
            if np.isnan(self._points[place]) and as_text(code) in BLANKS and self.blank is not None:
                self._points[place] = self.blank
                self.notes.append(Text("scorecards.level-as-blank", name=field.name, level=code))
        if lacking := [code for code, points in zip(field.codes, self._points, strict=True) if np.isnan(points)]:
            raise InputError(Text("scorecards.no-level", name=field.name, levels=lacking[:10]))
        named = {code for test in self._tests for code in test.levels}
        stray = [each.text for each, test in zip(self._bins, self._tests, strict=True) if test.stray]
        if stray and named != set(field.codes):  # a bin for all the rest would hide a typo
            self.unless_checked.append(Text("scorecards.stray", name=field.name, bin=stray[0], levels=field.codes[:12]))

    def _check_numbers(self) -> None:
        """A piece that holds no legal value needs no bin, and neither does one beyond the outer edges."""
        field = self.field
        for each, test in zip(self._bins, self._tests, strict=True):
            if len(test.edges) == 2 and test.edges[0] == test.edges[1] and not test.holds(test.edges[0]):
                raise InputError(Text("scorecards.empty-bin", name=field.name, bin=each.text))
        is_bare = np.isnan(self._points)
        ordinary = np.flatnonzero(~is_bare & ~np.isin(self._lows, field.kept_codes))
        if not len(ordinary):
            raise InputError(Text("scorecards.gap", name=field.name, value=field.show(field.minimum)))
        occupied = np.unique(np.searchsorted(self._highs, self._past))
        is_needed = np.isin(np.arange(len(is_bare)), occupied)
        is_needed[ordinary[0] : ordinary[-1]] = True
        for piece in np.flatnonzero(is_bare & is_needed):
            if (example := self._example(piece)) is not None:
                raise InputError(Text("scorecards.gap", name=field.name, value=field.show(example)))
        reached = self._points[np.intersect1d(occupied, ordinary)]
        if len(np.unique(reached)) == 1 < len(np.unique(self._points[ordinary])):
            numbers = field.numbers(self._past)
            lowest, highest = (field.show(float(end)) for end in (np.nanmin(numbers), np.nanmax(numbers)))
            self.unless_checked.append(Text("scorecards.one-bin", name=field.name, low=lowest, high=highest))
        if is_bare[0] or is_bare[-1]:
            self.notes.append(Text("scorecards.ends", name=field.name))
