import calendar
from datetime import date, timedelta

import pytest

from contest_core.cases.deadlines import Deadlines
from contest_core.errors import InputError
from contest_core.schema import parse_as


@pytest.mark.parametrize(
    ("received", "country", "due"),
    [
        ("2025-01-31", "", "2025-02-28"),
        ("2028-01-31", "", "2028-02-29"),
        ("2027-01-31", "", "2027-03-01"),  # 28 February is a Sunday
        ("2026-11-25", "", "2026-12-25"),
        ("2026-11-25", "DE", "2026-12-28"),
        ("2026-12-06", "de", "2027-01-06"),
        ("2026-12-06", "DE-BY", "2027-01-07"),  # Epiphany is a holiday in Bavaria
        ("2026-03-03", "DE", "2026-04-07"),  # Good Friday to Easter Monday
    ],
)
def test_known_dates(received, country, due):
    assert Deadlines(country=country).due(date.fromisoformat(received)).isoformat() == due


def test_every_day_of_four_years_against_counting_by_hand():
    for received in (date(2025, 1, 1) + timedelta(days) for days in range(1461)):
        for months, extended in ((1, False), (3, True)):
            year, month = divmod(received.year * 12 + received.month - 1 + months, 12)
            end = date(year, month + 1, min(received.day, calendar.monthrange(year, month + 1)[1]))
            assert Deadlines().due(received, extended=extended) == end + timedelta({5: 2, 6: 1}.get(end.weekday(), 0))


def test_an_unknown_country_is_named():
    with pytest.raises(InputError, match="Atlantis"):
        parse_as(Deadlines, {"country": "Atlantis"})
