"""A data dictionary: the wording of all fields and levels, as one table."""

from collections import Counter
from collections.abc import Iterator

from contest_core.datasets import naming, reason_codes
from contest_core.datasets.description import Description
from contest_core.datasets.dictionary_entries import Entries, Said
from contest_core.datasets.dictionary_layout import at_line, read_layout
from contest_core.datasets.lines import Line
from contest_core.errors import InputError
from contest_core.schema import Field
from contest_core.schema.fields import name_key
from contest_core.wording import Text

#: A description up to this length can serve as a label.
_SHORT = 60
_Wording = dict[tuple[str, str, str], Said]


def applied(about: Description, lines: list[Line]) -> tuple[Description, list[str]]:
    """The description in the dictionary's words, and what the lender should check. An empty cell changes nothing."""
    spares = [proposed.spare for proposed in about.proposals if proposed.spare]  # they can still become fields
    layout = read_layout(lines, [field.name for field in about.fields])
    entries = Entries(layout, [*spares, *about.fields], naming.columns(about))
    said = _with_short_descriptions(about, entries.said)
    proposals = (p.model_copy(update={"spare": p.spare and _worded(p.spare, said)}) for p in about.proposals)
    fields = reason_codes.applied((_worded(field, said) for field in about.fields), layout)
    new = about.model_copy(update={"fields": fields, "proposals": tuple(proposals)})
    clashes = [at_line(said[*subject, "label"].line, fault) for subject, fault in naming.clashes(new, about).items()]
    if entries.faults or clashes:
        raise InputError(*entries.faults, *clashes)
    notes = list(_still_unnamed(new, said))
    if layout.ignored:
        notes.append(Text("dictionary.ignored", names=layout.ignored, n=len(layout.ignored)))
    return new, notes + entries.notes


def as_rows(about: Description) -> Iterator[tuple[str, ...]]:
    """A dictionary to fill in, with a row for each field and each level. What has no label of its own is left empty."""
    header = "field", "label", "unit", "description", "level", "level label"
    if not any(field.reasons for field in about.fields):
        yield header
        yield from _wording_rows(about)
        return
    yield *header, *reason_codes.HEADINGS
    yield from ((*row, "", "", "") for row in _wording_rows(about))
    for field in about.fields:
        yield from ((field.name, *[""] * 5, reason.when, reason.code, reason.text) for reason in field.reasons)


def _wording_rows(about: Description) -> Iterator[tuple[str, ...]]:
    for field in about.fields:
        label = "" if naming.is_unnamed(field) else field.label
        yield field.name, label, field.unit, field.note, "", ""
        for level in field.named:
            yield field.name, "", "", "", level.code, "" if level.label == level.code else level.label


def _with_short_descriptions(about: Description, said: _Wording) -> _Wording:
    """Each new one takes the place of a missing label, if it tells its field from all others."""
    said = dict(said)
    notes = {field.name: field.note for field in about.fields}
    labels = [(field.name, field.label) for field in about.fields] + [(name, name) for name in naming.columns(about)]
    labels += [(name, words.text) for (name, code, part), words in said.items() if not code and part != "unit"]
    owners = Counter(key for _, key in {(name, name_key(label)) for name, label in labels})
    for (name, code, part), (text, line) in list(said.items()):
        fits = part == "note" and text != notes.get(name) and len(text) <= _SHORT and "=" not in text and name_key(text)
        if fits and (name, code, "label") not in said and owners[name_key(text)] == 1:
            said[name, code, "label"] = Said(text.removesuffix("."), line)
            said[name, code, "note"] = Said("", line)
    return said


def _worded(field: Field, said: _Wording) -> Field:
    def words(code: str) -> dict[str, str]:
        return {part: found.text for part in ("label", "unit", "note") if (found := said.get((field.name, code, part)))}

    levels = tuple(level.model_copy(update=words(level.code)) for level in field.named)
    key = "levels" if field.levels else "special"
    return field.model_copy(update={**words(""), key: levels})


def _still_unnamed(about: Description, said: _Wording) -> Iterator[str]:
    shown = [f for f in about.fields if f.name != about.scores]
    if names := [f.name for f in shown if naming.is_unnamed(f) and (f.name, "", "label") not in said]:
        yield Text("dictionary.unnamed", names=names, n=len(names))
    bare = [(f.name, level.code) for f in about.fields for level in f.levels or f.special if level.label == level.code]
    if names := list(dict.fromkeys(name for name, code in bare if (name, code, "label") not in said)):
        yield Text("dictionary.levels-unnamed", names=names)
