import json
import pickle
from datetime import date

import pytest
from babel.messages import Catalog

from contest_core.schema import STORING, Frozen, Worded
from contest_core.wording import Text, catalogue
from contest_core.wording.text import on_page


@pytest.fixture
def entries(monkeypatch):
    found = Catalog()
    monkeypatch.setattr(catalogue, "entries", lambda _: found)
    return found


@pytest.mark.parametrize(
    ("template", "value", "words"),
    [
        ("{x:,} {x:.0%}", 1200, "1,200 120000%"),
        ("by {x}", date(2026, 1, 2), "by 2 January 2026"),
        ("{x}; {x:and}; {x!r:or}", ["a", "b", "c"], "a, b, c; a, b and c; 'a', 'b' or 'c'"),
        ("{x:lower:and}", iter(["Age", "Sex"]), "age and sex"),
        ("{x:.1f}", (1, 2), "1.0, 2.0"),
        ("{x:sentences}", ["One.", "", "Two."], "One. Two."),
        ("[{x:and}]", [], "[]"),
        ("{{{x}}}", "{y} {0}", "{{y} {0}}"),
    ],
)
def test_a_value_is_worded_by_its_type_and_format(entries, template, value, words):
    entries.add("a.b", template)
    assert Text("a.b", x=value) == words


def test_one_is_singular_and_every_other_count_plural(entries):
    entries.add(("a.b", "a.b"), ("{n:,} case", "{n:,} cases"))
    assert [Text("a.b", n=n) for n in (0, 1, 1001)] == ["0 cases", "1 case", "1,001 cases"]


def test_a_page_gets_its_own_entry_and_labels_at_any_depth_and_a_persons_words_stay(entries):
    entries.add("a.at", "{field:field}: {fault}")
    entries.add("a.b", "{cell!r} needs --decimal")
    entries.add("a.b", "{cell!r} needs the box", context="page")
    text = Text("a.at", field="debt", fault=Text("a.b", cell="--decimal: debt"))
    assert text == "debt: '--decimal: debt' needs --decimal"
    assert on_page(text, {"debt": "Your debts"}) == "Your debts: '--decimal: debt' needs the box"


def test_what_is_stored_takes_the_wording_of_the_day_on_which_it_is_read(entries):
    class Kept(Frozen):
        notes: tuple[Worded, ...]

    entries.add("a.b", "Due {on}. {more:sentences}")
    entries.add("a.c", "Go.")
    kept = Kept(notes=[Text("a.b", on=date(2026, 1, 2), more=[Text("a.c")]), "As typed."])
    assert json.loads(kept.model_dump_json()) == {"notes": ["Due 2 January 2026. Go.", "As typed."]}
    stored = kept.model_dump_json(context=STORING)
    pickled = pickle.dumps(kept.notes)
    entries["a.c"].string = "Stop."
    assert Kept.model_validate_json(stored).notes == pickle.loads(pickled) == ("Due 2 January 2026. Stop.", "As typed.")
