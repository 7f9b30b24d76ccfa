"""What a file of decisions says besides the record: who applied, for what and when, and what others said of it."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from datetime import date
from functools import cached_property
from typing import Literal

from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.cases.notice import BureauReport, Figure
from contest_core.datasets.applicants import People
from contest_core.datasets.dates import Order, read_dates
from contest_core.desk.decisions.postal_addresses import Layout
from contest_core.errors import InputError
from contest_core.schema import Frozen, parse_as
from contest_core.schema.cells import as_text
from contest_core.schema.fields import name_key
from contest_core.wording import Text, languages
from contest_core.workspace import products

Part = Literal[
    "date",
    "product",
    "name",
    "address",
    "amount",
    "language",
    "reasons",
    "bureau-score",
    "bureau-range",
    "bureau-date",
    "bureau-factors",
    "bureau-result",
]
_BUREAU = "(credit)?bureau"
#: The headings of each part. Where several fit, the earlier one counts.
_HEADINGS: dict[Part, tuple[str, ...]] = {
    "date": (
        "decision(date|time|timestamp)|dateof(the)?decision|datedecided|decided(on|at|date)",
        "date",
        "applicationdate|appliedon",
    ),
    "product": products.HEADINGS,
    "name": ("(applicant|customer|borrower|client)?(full)?name",),
    "address": ("(applicant|customer|borrower|client|postal|mailing|home)?address|anschrift|adresse|dirección",),
    "amount": ("(loan|credit|requested)?amount(requested|askedfor)?",),
    "bureau-score": (f"{_BUREAU}score",),
    "bureau-range": (f"{_BUREAU}(score)?range",),
    "bureau-date": (f"{_BUREAU}(score|report)?date",),
    "bureau-factors": (rf"{_BUREAU}(key)?factors?\d*",),
    "bureau-result": (f"{_BUREAU}result",),
    "language": ("(preferred|correspondence)?lang(uage)?|sprache|langue|idioma",),
    "reasons": (r"(adverseaction|decline|denial|refusal|rejection|reject|decision)?reasons?\d*(codes?)?\d*|rc\d+",),
}
_HALVES_OF_A_NAME = ("(first|given|fore)names?", "(last|family|sur)name")
_IN_SEVERAL_COLUMNS = ("reasons", "bureau-factors")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NOTHING = ("", "-", "n/a", "#n/a", "nan", "<na>")


class Particulars(Frozen):
    dated: date | None = None
    product: str = ""
    name: str = ""
    reasons: tuple[str, ...] = ()
    language: str = ""
    #: With a line break between its lines.
    address: str = ""
    #: What was asked for.
    amount: Figure | None = None
    bureau: BureauReport | None = None

    def stated(self) -> dict[str, object]:
        return {part: value for part, value in self if value}

    def of_product(self, product: str) -> "Particulars":
        """The deciding model's product gives the name its one spelling."""
        return self.model_copy(update={"product": product or self.product})

    def in_words(self) -> list[tuple[str, str]]:
        dated = Text("papers.day", day=self.dated) if self.dated else ""
        parts: dict[Literal["name", "product", "date", "reasons"], str] = {
            "name": self.name,
            "product": self.product,
            "date": dated,
            "reasons": "; ".join(self.reasons),
        }
        return [(Text(f"imports.particular.{part}"), text) for part, text in parts.items() if text]


def columns_of(people: People, past: Collection[str]) -> dict[Part, list[str]]:
    """`past` are columns of the past applications, where a plain "reason" is what the loan was for."""

    def fitting(heading: str) -> list[str]:
        return [name for name in people.others if re.fullmatch(heading, name_key(name))]

    found: dict[Part, list[str]] = {}
    known = set(map(name_key, past)) & {"reason"}
    for part, headings in _HEADINGS.items():
        best = next(filter(None, map(fitting, headings)), [])
        if names := [name for name in best if name_key(name) not in known]:
            found[part] = names if part in _IN_SEVERAL_COLUMNS else names[:1]
    halves = [name for heading in _HALVES_OF_A_NAME for name in fitting(heading)[:1]]
    if halves and (len(halves) == 2 or "name" not in found):
        found["name"] = halves
    elif halves:  # beside a first name, "name" is the last
        found["name"] = sorted([*halves, *found["name"]], key=list(people.others).index)
    if parts := Layout(list(people.others), found.get("address", [])).columns:
        found["address"] = parts
    return found


def address_lines(text: str) -> str:
    lines = (_on_one_line(line) for line in re.split(r"[\r\n|]", text))
    return "\n".join(filter(None, lines))


def _on_one_line(cell: object) -> str:
    if isinstance(cell, str):
        return " ".join(_CONTROL.sub(" ", cell).split())
    return as_text(cell)


def read(
    people: People, columns: dict[Part, list[str]], order: Order | None, today: date
) -> Iterator[Particulars | str]:
    """For each person their particulars, or else what is wrong with them."""
    dated = [*columns.get("date", ()), *columns.get("bureau-date", ())]
    table = _Table(people, columns, {name: read_dates(name, people.others[name], order, today) for name in dated})

    def of(row: int) -> Particulars | str:
        try:
            return table.particulars(row)
        except InputError as error:
            return Text("imports.at-application", id=people.ids[row], fault=error.problems[0])

    return map(of, range(len(people)))


@dataclass
class _Table:
    people: People
    columns: dict[Part, list[str]]
    #: By column and cell.
    dates: dict[str, dict[object, date | None]]

    def particulars(self, row: int) -> Particulars:
        return Particulars(
            name=" ".join(self._texts("name", row)),
            product=" ".join(self._texts("product", row)),
            dated=self._day("date", row),
            reasons=tuple(self._texts("reasons", row)),
            language=languages.match(*self._texts("language", row)) or "",
            address=self._address(row),
            amount=self._figure("amount", row),
            bureau=self._report(row),
        )

    def _texts(self, part: Part, row: int) -> list[str]:
        shown = [_on_one_line(self.people.others[name][row]) for name in self.columns.get(part, ())]
        found = [text for text in shown if text.casefold() not in _NOTHING]
        most = MAX_WORDS if part == "reasons" else MAX_NAME
        if len(" ".join(found)) > most:
            raise InputError(Text("imports.too-long", column=self.columns[part][0], most=most))
        return found

    def _day(self, part: Part, row: int) -> date | None:
        for name in self.columns.get(part, ()):
            known = self.dates[name]
            cell = self.people.others[name][row]
            if cell in known and not known[cell]:
                raise InputError(Text("imports.bad-date", column=name, cell=str(cell).strip()[:60]))
            return known.get(cell)
        return None

    def _address(self, row: int) -> str:
        if not self._texts("address", row):
            return ""
        cells = ((name, self.people.others[name][row]) for name in self.columns["address"])
        texts = ((name, address_lines(cell) if isinstance(cell, str) else as_text(cell)) for name, cell in cells)
        return self._layout.address({name: text for name, text in texts if text.casefold() not in _NOTHING})

    @cached_property
    def _layout(self) -> Layout:
        parts = self.columns["address"]
        return Layout(parts, [name for name in parts if re.fullmatch(_HEADINGS["address"][0], name_key(name))])

    def _figure(self, part: Part, row: int) -> Figure | None:
        """As it is written, unless it is plainly a number."""
        text = " ".join(self._texts(part, row))
        if re.fullmatch(r"\d{1,15}(\.\d\d?)?", text):
            return float(text)
        return text or None

    def _bureau_score(self, row: int) -> Figure | None:
        """The model may read it too, and then it is a field. A special code there is no score."""
        schema = self.people.schema
        for field in schema.fields:
            if not field.levels and re.fullmatch(_HEADINGS["bureau-score"][0], name_key(field.name)):
                return field.decode(float(field.numbers(self.people.rows[row, schema.column(field.name)])))
        return self._figure("bureau-score", row)

    def _report(self, row: int) -> BureauReport | None:
        if not any(part.startswith("bureau") for part in self.columns):
            return None
        factors = [factor.strip() for text in self._texts("bureau-factors", row) for factor in re.split("[;|]", text)]
        stated = {
            "score": self._bureau_score(row),
            "range": " ".join(self._texts("bureau-range", row)) or None,
            "date": self._day("bureau-date", row),
            "factors": list(filter(None, factors)),
            "result": " ".join(self._texts("bureau-result", row)),
        }
        return parse_as(BureauReport, stated, "bureau") or None
