"""What a file of decisions says besides the record: the date, the product, the name and the lender's reasons."""

import re
from collections.abc import Collection
from datetime import date
from typing import Literal

from contest_core.cases.case import MAX_NAME, MAX_WORDS
from contest_core.datasets.applicants import People
from contest_core.datasets.dates import Order, read_dates
from contest_core.errors import InputError
from contest_core.schema import Frozen
from contest_core.schema.cells import as_text
from contest_core.schema.fields import name_key
from contest_core.wording import Text, languages
from contest_core.workspace import products

Part = Literal["date", "product", "name", "language", "reasons"]
#: The headings of each part. Where several fit, the earlier one counts.
_HEADINGS: dict[Part, tuple[str, ...]] = {
    "date": (
        "decision(date|time|timestamp)|dateof(the)?decision|datedecided|decided(on|at|date)",
        "date",
        "applicationdate|appliedon",
    ),
    "product": products.HEADINGS,
    "name": ("(applicant|customer|borrower|client)?(full)?name",),
    "language": ("(preferred|correspondence)?lang(uage)?|sprache|langue|idioma",),
    "reasons": (r"(adverseaction|decline|denial|refusal|rejection|reject|decision)?reasons?\d*(codes?)?\d*|rc\d+",),
}
_HALVES_OF_A_NAME = ("(first|given|fore)names?", "(last|family|sur)name")
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")
_NOTHING = ("", "-", "n/a", "#n/a", "nan", "<na>")


class Particulars(Frozen):
    dated: date | None = None
    product: str = ""
    name: str = ""
    reasons: tuple[str, ...] = ()
    language: str = ""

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
            found[part] = names if part == "reasons" else names[:1]
    halves = [name for heading in _HALVES_OF_A_NAME for name in fitting(heading)[:1]]
    if halves and (len(halves) == 2 or "name" not in found):
        found["name"] = halves
    elif halves:  # beside a first name, "name" is the last
        found["name"] = sorted([*halves, *found["name"]], key=list(people.others).index)
    return found


def _on_one_line(cell: object) -> str:
    if isinstance(cell, str):
        return " ".join(_CONTROL.sub(" ", cell).split())
    return as_text(cell)


def read(people: People, columns: dict[Part, list[str]], order: Order | None, today: date) -> list[Particulars | str]:
    """For each person their particulars, or else what is wrong with them."""
    dates = {name: read_dates(name, people.others[name], order, today) for name in columns.get("date", ())}

    def texts(part: Part, row: int) -> list[str]:
        shown = [_on_one_line(people.others[name][row]) for name in columns.get(part, ())]
        found = [text for text in shown if text.casefold() not in _NOTHING]
        most = MAX_WORDS if part == "reasons" else MAX_NAME
        if len(" ".join(found)) > most:
            raise InputError(Text("imports.too-long", column=columns[part][0], most=most))
        return found

    def dated(row: int) -> date | None:
        for name, known in dates.items():
            cell = people.others[name][row]
            if cell in known and not known[cell]:
                raise InputError(Text("imports.bad-date", column=name, cell=str(cell).strip()[:60]))
            return known.get(cell)
        return None

    def of(row: int) -> Particulars | str:
        try:
            name = " ".join(texts("name", row))
            product = " ".join(texts("product", row))
            return Particulars(
                dated=dated(row),
                product=product,
                name=name,
                reasons=tuple(texts("reasons", row)),
                language=languages.match(*texts("language", row)) or "",
            )
        except InputError as error:
            return Text("imports.at-application", id=people.ids[row], fault=error.problems[0])

    return list(map(of, range(len(people))))
