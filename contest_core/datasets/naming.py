"""A label is read back from files and forms, so it must stand for one field or level only."""

from collections.abc import Iterator

from contest_core.datasets import hints
from contest_core.datasets.description import Description
from contest_core.schema import Field
from contest_core.schema.cells import as_text
from contest_core.schema.fields import name_key
from contest_core.wording import Text

#: A field's name, and the code of one of its levels, or "" for the field itself.
Subject = tuple[str, str]


def is_unnamed(field: Field) -> bool:
    return field.label == hints.label(field.name)


def columns(about: Description) -> list[str]:
    """The names of all that the table had, fields first."""
    names = (*(field.name for field in about.fields), about.target, about.identifier, about.scores, *about.left_out)
    return list(filter(None, dict.fromkeys(names)))


def clashes(about: Description, before: Description) -> dict[Subject, str]:
    """What is wrong with each label that is new since `before`."""
    old = {(f.name, code): label for f in before.fields for code, label in _labels(f).items()}
    new = {(f.name, code): label for f in about.fields for code, label in _labels(f).items()}
    return {subject: fault for subject, fault in _clashes(about) if new[subject] != old.get(subject)}


def _labels(field: Field) -> dict[str, str]:
    return {"": field.label} | {level.code: level.label for level in field.levels}


def _clashes(about: Description) -> Iterator[tuple[Subject, str]]:
    known = [(name_key(name), name) for name in columns(about)] + [(name_key(f.label), f.name) for f in about.fields]
    for field in about.fields:
        name = field.name
        label = field.label
        key = name_key(field.label)
        if not key:
            yield (name, ""), Text("dictionary.no-words", name=name)
        elif other := next((other for word, other in known if word == key and other != name), None):
            yield (name, ""), Text("dictionary.fields-alike", label=label, name=name, other=other)
        words = [(as_text(word), lv.code) for lv in field.levels for word in (lv.code, lv.label, *lv.aliases)]
        words += [(as_text(blank), blank) for blank in (Text("shell.blank"), field.show(None)) if field.may_be_blank]
        for level in field.levels:
            key = as_text(level.label)
            if other := next((other for word, other in words if word == key and other != level.code), None):
                facts = {"label": level.label, "name": name, "code": level.code, "other": str(other)}
                yield (name, level.code), Text("dictionary.levels-alike", **facts)
