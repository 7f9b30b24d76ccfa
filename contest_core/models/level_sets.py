"""Splits on a set of categories. Each set becomes one more input, an indicator, so the trees keep plain thresholds."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from contest_core.models.encoder import Input

#: The code of a blank, and of a level that the model takes for one.
BLANK = -1e300
#: A level goes left if its indicator is at or below this.
CUT = 0.5


@dataclass(frozen=True)
class LevelSets:
    #: The number of the model's own inputs. The indicators follow them.
    width: int
    _places: dict[tuple[int, frozenset[float], bool], int] = field(default_factory=dict)

    def place(self, source: int, codes: Iterable[float], *, go_left: bool, with_blank: bool) -> int:
        """The input for a split that sends these codes of input `source` one way, and all others the other."""
        members = set(codes)
        if with_blank:
            members.add(BLANK)
        key = int(source), frozenset(members), go_left
        return self._places.setdefault(key, self.width + len(self._places))

    def indicators(self, inputs: Sequence[Input]) -> Iterable[Input]:
        for source, codes, go_left in self._places:
            if (entry := inputs[source]).by_level is None:
                raise ValueError("The model takes a field of numbers for categories.")
            known = [*entry.by_level, BLANK if entry.if_blank is None else entry.if_blank]
            *by_level, if_blank = (float((code in codes) != go_left) for code in known)
            yield Input(column=entry.column, by_level=tuple(by_level), if_blank=if_blank)
