"""Which days and which product a report covers."""

from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime

from contest_core.errors import InputError
from contest_core.schema.fields import name_key
from contest_core.wording import Text


@dataclass(frozen=True)
class Scope:
    """Both days are included, and either end may be open."""

    start: date | None = None
    end: date | None = None
    product: str = ""

    def __post_init__(self) -> None:
        if self.start and self.end and self.start > self.end:
            raise InputError(Text("committee.ends-before-start", start=self.start, end=self.end))

    @staticmethod
    def read(start: date | str | None, end: date | str | None, product: str | None) -> "Scope":
        return Scope(_day(start), _day(end), str(product or "").strip())

    def has_day(self, day: date | None) -> bool:
        """What has no date is in no period, except that of all time."""
        if day is None:
            return not (self.start or self.end)
        return (self.start or date.min) <= day <= (self.end or date.max)

    def has_product(self, product: str) -> bool:
        return not self.product or name_key(product) == name_key(self.product)

    @property
    def period(self) -> str:
        if self.start and self.end:
            return Text("committee.period.between", start=self.start, end=self.end)
        if self.start:
            return Text("committee.period.from", start=self.start)
        if self.end:
            return Text("committee.period.until", end=self.end)
        return Text("committee.period.all")


def _day(given: date | str | None) -> date | None:
    if given is None:
        return None
    if isinstance(given, datetime):
        given = given.date()
    with suppress(ValueError):
        return date.fromisoformat(str(given).strip())
    raise InputError(Text("committee.not-a-day", text=str(given)))
