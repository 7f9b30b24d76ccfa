import calendar
from datetime import UTC, date, datetime, timedelta

import pytest

from contest_core.cases.deadlines import Deadlines
from contest_core.desk.access import gate
from contest_core.desk.upkeep import admin
from contest_core.errors import DeniedError, InputError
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
        ("2026-03-06", "GB", "2026-04-07"),  # Easter Monday
        ("2026-07-31", "uk", "2026-09-01"),  # the last Monday of August
        ("2026-07-31", "GB-SCT", "2026-08-31"),  # Scotland's is the first
        ("2026-07-03", "GB-SCT", "2026-08-04"),
        ("2026-10-06", "IL", "2026-11-08"),  # from a Friday to the Sunday
        ("2026-10-08", "SA", "2026-11-08"),  # a Sunday is a working day
        ("2026-10-06", "IR", "2026-11-07"),  # only the Friday is free
        ("2026-07-08", "HU", "2026-08-10"),  # a Saturday that is worked in exchange is still a Saturday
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


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
@pytest.mark.parametrize(
    ("zone", "now", "received", "due"),
    [
        ("Europe/Berlin", "2026-06-30 22:30", "2026-07-01", "2026-08-03"),  # summer time is two hours ahead
        ("Europe/Berlin", "2026-11-30 22:30", "2026-11-30", "2026-12-30"),
        ("America/Los_Angeles", "2026-07-01 06:30", "2026-06-30", "2026-07-30"),
    ],
)
def test_a_case_is_received_on_the_lenders_day(office, zone, now, received, due):
    admin.configure(office.admin, {"time_zone": zone})
    office.now = datetime.fromisoformat(now).replace(tzinfo=UTC)
    (first,) = office.file(office.applicant()).rounds
    assert first.received.isoformat() == received
    assert first.due.isoformat() == due


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_a_code_lasts_until_the_lenders_midnight(office):
    admin.configure(office.admin, {"time_zone": "Asia/Tokyo", "code_days": 1})
    office.now = datetime(2026, 7, 1, 3, tzinfo=UTC)
    code = office.code(735)
    office.now = datetime(2026, 7, 2, 14, 59, tzinfo=UTC)
    assert gate.enter(office.visitor, code, "here")
    office.now += timedelta(minutes=1)
    with pytest.raises(DeniedError, match="expired"):
        gate.enter(office.visitor, code, "here")
    with pytest.raises(InputError, match="'Tokyo' is no time zone"):
        admin.configure(office.admin, {"time_zone": "Tokyo"})
