"""Numbers are written and read as the visitor's region does."""

from datetime import date
from types import SimpleNamespace

import pytest

from contest_core import InputError
from contest_core.schema import Field, Schema, read_values
from contest_core.ui import language as visitors_language
from contest_core.ui.inputs import as_meant, as_read
from contest_core.wording import Text, languages, worded

INCOME = Field(name="income", label="Income", kind="number", unit="DM", minimum=0, maximum=100_000)


@pytest.fixture
def visit(monkeypatch):
    def with_browser(language, *tags):
        audience = languages.Audience(language, languages.region_for(language, tags))
        monkeypatch.setattr(languages, "ambient", lambda: audience)

    return with_browser


def read(typed):
    return read_values(Schema(fields=(INCOME,)), {"income": as_meant(typed, INCOME)})["income"]


@pytest.mark.parametrize(
    ("language", "tags", "region"),
    [
        ("es", ["es-MX", "es"], "MX"),
        ("es", ["es-419"], "419"),
        ("es", ["en-US", "en"], "US"),
        ("es", ["en-US", "es-ES"], "ES"),
        ("de", ["en-GB", "de"], ""),
        ("de", ["de-../x", "", "-"], ""),
    ],
)
def test_the_region_is_the_browsers_first_that_writes_the_language(language, tags, region):
    assert languages.region_for(language, tags) == region


@pytest.mark.parametrize(
    ("tag", "typed", "shown", "half"),
    [
        ("es-US", "4,000", "4,000 DM", "0.5"),
        ("es-MX", "4,000 DM", "4,000 DM", "0.5"),
        ("es-ES", "4.000", "4.000 DM", "0,5"),
        ("de-CH", "4'000", "4'000 DM", "0.5"),
        ("de-DE", "4.000", "4.000 DM", "0,5"),
    ],
)
def test_four_thousand_is_read_and_written_as_the_region_does(visit, tag, typed, shown, half):
    visit(tag[:2], tag)
    assert read(typed) == 4000
    assert worded(INCOME.show(4000)).replace("\xa0", " ").replace("\u2019", "'") == shown
    assert as_read("0.5") == half


@pytest.mark.parametrize(
    ("tag", "typed"), [("es", "4,000"), ("es-ES", "4,000 DM"), ("es-MX", "4.000"), ("de-CH", "4.000")]
)
def test_what_could_be_four_or_four_thousand_is_asked(visit, tag, typed):
    visit(tag[:2], tag)
    with pytest.raises(InputError) as refused:
        read(typed)
    assert refused.value.args[0].code == "fields.number-ambiguous"


@pytest.mark.parametrize(
    ("header", "audience"),
    [("es-MX,es;q=0.9", ("es", "MX")), ("it-IT, de-CH;q=0.8", ("de", "CH")), ("en-DE,de;q=0.5", ("en", ""))],
)
def test_a_page_takes_the_region_from_the_browsers_header(monkeypatch, header, audience):
    context = SimpleNamespace(headers={"Accept-Language": header}, cookies={})
    monkeypatch.setattr(visitors_language, "st", SimpleNamespace(session_state={}, query_params={}, context=context))
    monkeypatch.setattr(visitors_language, "session_identity", lambda: monkeypatch)
    visitors_language.choose()
    assert (languages.current(), languages.region()) == audience


def test_words_made_for_one_region_are_right_for_the_next_and_a_paper_has_none(visit):
    visit("es", "es-MX")
    made = INCOME.show(4000)
    with languages.using("es"):
        assert worded(made).startswith("4.000")
    visit("es", "es-ES")
    assert worded(made).startswith("4.000")


@pytest.mark.parametrize(("day", "written"), [(1, "1er mars 2026"), (2, "2 mars 2026"), (21, "21 mars 2026")])
def test_french_has_an_ordinal_for_the_first_of_the_month(day, written):
    with languages.using("fr"):
        assert written in Text("papers.day", day=date(2026, 3, day))
