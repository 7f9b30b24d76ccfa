"""What the rows of a data dictionary say about each field and level."""

from collections.abc import Collection, Iterable
from difflib import get_close_matches
from typing import NamedTuple

from contest_core.datasets import level_lists
from contest_core.datasets.dictionary_layout import DictionaryLayout, DictionaryRow, at_line, text_of
from contest_core.schema import Field
from contest_core.schema.cells import BLANKS, as_text, excerpt
from contest_core.schema.fields import name_key
from contest_core.wording import Text

_LONGEST = {"label": 100, "unit": 20, "note": 1000}
_LONGEST_CELL = 20_000
#: They say that there is none: nobody has "3 count".
_NO_UNITS = {"count", "number", "#", "integer", "numeric", "ratio", "unitless"}


class Said(NamedTuple):
    text: str
    line: int


def _parts_of_levels(rows: list[tuple[Field, DictionaryRow]]) -> list[str]:
    """Which of label and description speak of a row's level: those that differ within a field, or that follow it."""
    leveled = [(field.name, row.parts) for field, row in rows if row.parts["level"]]
    order = list(leveled[0][1]) if leveled and "level_label" not in leveled[0][1] else []
    worded: list[str] = [part for part in ("label", "note") if part in order]
    texts = {part: {(name, parts[part]) for name, parts in leveled if parts[part]} for part in worded}
    differing = [part for part, said in texts.items() if len(said) > len(dict(said))]
    filled = [part for part, said in texts.items() if said]
    return differing or [part for part in filled if order.index(part) > order.index("level")] or filled


class Entries:
    """`said` is by field, level ("" for the field itself) and part. With any `faults`, none of it may be used."""

    def __init__(self, layout: DictionaryLayout, fields: Iterable[Field], others: Iterable[str]) -> None:
        self.said: dict[tuple[str, str, str], Said] = {}
        self.faults: list[str] = []
        self.notes: list[str] = []
        known = {name_key(field.name): field for field in fields}
        skipped = set(map(name_key, others))
        name = ""
        rows = list[tuple[Field, DictionaryRow]]()
        absent = {field.name for field in known.values()}
        absent -= {known[key].name for row in layout.rows if (key := name_key(row.parts["field"])) in known}
        for row in layout.rows:
            is_new = row.parts["field"] not in ("", name)
            name = row.parts["field"] or name
            if field := known.get(name_key(name)):
                rows.append((field, row))
            elif is_new and name_key(name) not in skipped:
                fault = Text("dictionary.no-such-field", name=excerpt(name))
                self._stranger(row.number, name, absent, fault)
        by_row = layout.one_level or any(level_lists.code_of(f, row.parts.get("level", "")) for f, row in rows)
        self._of_levels = _parts_of_levels(rows) if by_row else []
        listed = [(field, row.number, self._read(field, row)) for field, row in rows]
        named = {(f.name, level_lists.code_of(f, code)) for f, _, pairs in listed for code, _ in pairs}
        for field, line, pairs in listed:
            self._levels(field, line, pairs, [code for code in field.codes if (field.name, code) not in named])

    def _stranger(self, line: int, name: str, absent: Collection[str], fault: str) -> None:
        """A dictionary may cover more than the table. What is nearly a name that it lacks is a slip, though."""
        keys = {name_key(other): other for other in absent}
        close = get_close_matches(name_key(excerpt(name)), keys, 1, 0.8)
        if close:
            meant = Text("common.meant", name=keys[close[0]])
            self.faults.append(at_line(line, Text("common.sentences", parts=[fault, meant])))
        else:
            self.notes.append(at_line(line, Text("common.sentences", parts=[fault, Text("dictionary.skipped")])))

    def _read(self, field: Field, row: DictionaryRow) -> list[tuple[str, str]]:
        """Take what the row says of the field, and give what it says of levels."""
        if any(len(text) > _LONGEST_CELL for text in row.parts.values()):
            self._too_long(row.number, max(row.parts.values(), key=len), _LONGEST_CELL)
            return []
        parts = dict(row.parts)
        pairs = self._taken_levels(field, row.number, parts)
        note = parts.get("note", "")
        if not pairs and as_text(note) != as_text(field.note):
            parts["note"], pairs = level_lists.in_description(field, note)
        if field.levels or as_text(parts.get("unit")) in _NO_UNITS:
            parts.pop("unit", None)
        for part in (part for part in _LONGEST if as_text(parts.get(part)) not in BLANKS):
            if parts["field"]:
                self._say(field, "", part, Said(parts[part], row.number), getattr(field, part))
            elif not pairs:
                self.notes.append(at_line(row.number, Text("dictionary.no-field", text=excerpt(parts[part]))))
        return pairs

    def _taken_levels(self, field: Field, line: int, parts: dict[str, str]) -> list[tuple[str, str]]:
        """Without a column for its label, a level takes its words out of `parts`."""
        code = parts.get("level", "")
        label = parts.get("level_label", "")
        is_code = level_lists.code_of(field, code) is not None
        if code and (label or is_code) and not self._of_levels:
            return [(code, label)]
        text = code or label
        if not is_code and as_text(text) in BLANKS:
            return []
        pairs = [] if is_code else level_lists.pairs(field, text)
        if code and self._of_levels and pairs == []:
            return [(code, next(filter(None, [parts.pop(part) for part in self._of_levels]), ""))]
        if field.levels and not pairs:
            fault = at_line(line, Text("dictionary.no-list", name=field.name))
            if pairs is None:
                self.faults.append(fault)
            else:
                self.notes.append(fault)
        return pairs or []

    def _levels(self, field: Field, line: int, pairs: list[tuple[str, str]], absent: list[str]) -> None:
        if pairs and not field.named:
            fault = Text("dictionary.is-number", name=field.name)
            self.notes.append(at_line(line, fault))
            return
        for written, label in pairs:
            if not (code := level_lists.code_of(field, written)):
                fault = Text("dictionary.no-such-level", name=field.name, code=excerpt(written))
                self._stranger(line, written, absent, fault)
            elif label:
                present = next(level.label for level in field.named if level.code == code)
                self._say(field, code, "label", Said(label, line), present)

    def _say(self, field: Field, code: str, part: str, said: Said, present: str) -> None:
        text = " ".join(said.text.split())
        if text in (" ".join(words.split()) for words in (present, text_of(present), present.strip().strip("'"))):
            text = present
        elif len(text) > _LONGEST[part]:
            self._too_long(said.line, text, _LONGEST[part])
        first = self.said.setdefault((field.name, code, part), Said(text, said.line))
        if first.text != text:
            facts = {"name": field.name, "text": excerpt(text), "first": excerpt(first.text), "line": first.line}
            self.faults.append(at_line(said.line, Text("dictionary.said-twice", **facts)))

    def _too_long(self, line: int, text: str, most: int) -> None:
        self.faults.append(at_line(line, Text("dictionary.too-long", text=excerpt(text), most=most)))
