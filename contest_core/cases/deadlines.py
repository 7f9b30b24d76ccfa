"""When an answer is due (GDPR Art. 12(3), counted as Regulation 1182/71, Art. 3 says)."""

from datetime import date, timedelta
from typing import Self

import pydantic
from dateutil.relativedelta import relativedelta

from contest_core.schema import Frozen
from contest_core.wording import Text

_UNITED_KINGDOM = ("GB", "GBR", "UK")


class Deadlines(Frozen):
    months: int = pydantic.Field(default=1, ge=1, le=12)
    extension_months: int = pydantic.Field(default=2, ge=0, le=12)
    #: Whose weekend and holidays count, as an ISO code such as DE or DE-BY. Without it, Saturday and Sunday do.
    #: Plain GB is England and Wales.
    country: str = ""

    @pydantic.model_validator(mode="after")
    def _check(self) -> Self:
        try:
            self._is_free(date.min)
        except NotImplementedError:
            raise ValueError(Text("cases.unknown-country", country=self.country)) from None
        return self

    def _is_free(self, day: date) -> bool:
        if not self.country.strip():
            return day.weekday() >= 5
        from holidays import country_holidays

        country, _, region = self.country.strip().upper().partition("-")
        if country in _UNITED_KINGDOM:  # which as a whole has neither Easter Monday nor a holiday in August
            country = "GB"
            region = region or "ENG"
        calendar = country_holidays(country, subdiv=region or None)
        # Not `is_working_day`, which counts a Saturday that is worked in exchange for a bridge day.
        return day in calendar or calendar.is_weekend(day)

    def due(self, received: date, *, extended: bool = False) -> date:
        """The same day number, or the month's last day; then the next working day."""
        months = self.months
        if extended:
            months += self.extension_months
        day = received + relativedelta(months=months)
        while self._is_free(day):
            day += timedelta(days=1)
        return day
