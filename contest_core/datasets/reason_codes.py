"""The columns of a data dictionary that word the reasons of a notice."""

from collections import defaultdict
from collections.abc import Iterable

from contest_core.datasets import level_lists
from contest_core.datasets.dictionary_layout import DictionaryLayout, at_line
from contest_core.errors import InputError
from contest_core.schema import Field
from contest_core.schema.cells import excerpt
from contest_core.schema.fields import StatedReason, name_key
from contest_core.wording import Text

HEADINGS = ("reason when", "reason code", "reason")
_LONGEST_CODE = 20
_LONGEST = 300
_DIRECTIONS = {
    **dict.fromkeys(["high", "higher", "toohigh"], "high"),
    **dict.fromkeys(["low", "lower", "toolow"], "low"),
    **dict.fromkeys(["blank", "missing"], "blank"),
}


def applied(fields: Iterable[Field], layout: DictionaryLayout) -> tuple[Field, ...]:
    """A row replaces the reason that its field had for the same case. Rows with one code share one sentence."""
    known = {name_key(field.name): field for field in fields}
    sentences = {reason.code: str(reason.text) for field in known.values() for reason in field.reasons}
    sentences |= _sentences(layout)
    stated = defaultdict[str, dict[str, StatedReason]](dict)
    name = ""
    for line, parts in layout.rows:
        name = parts["field"] or name
        field = known.get(name_key(name))
        code = parts.get("reason_code", "")
        text = _tidied(parts.get("reason", ""))
        if not field or not (code or text):
            continue
        if not (text or code in sentences):
            raise InputError(at_line(line, Text("dictionary.code-without-reason", code=excerpt(code))))
        when = _when(field, line, parts)
        reason = StatedReason(when=when, code=code, text=text or sentences[code])
        if stated[field.name].setdefault(when, reason) != reason:
            raise InputError(at_line(line, Text("dictionary.reason-twice", name=field.name)))
    return tuple(_with_reasons(field, stated[field.name], sentences) for field in known.values())


def _tidied(text: str) -> str:
    return " ".join(text.split())


def _sentences(layout: DictionaryLayout) -> dict[str, str]:
    """By code."""
    found: dict[str, str] = {}
    for line, parts in layout.rows:
        code = parts.get("reason_code", "")
        text = _tidied(parts.get("reason", ""))
        for words, most in ((code, _LONGEST_CODE), (text, _LONGEST)):
            if len(words) > most:
                raise InputError(at_line(line, Text("dictionary.too-long", text=excerpt(words), most=most)))
        if code and text and found.setdefault(code, text) != text:
            raise InputError(at_line(line, Text("dictionary.code-twice", code=code)))
    return found


def _when(field: Field, line: int, parts: dict[str, str]) -> str:
    """The row of a level speaks of that level."""
    given = parts.get("reason_when", "")
    if level := level_lists.code_of(field, given or parts.get("level", "")):
        return level
    if not given:
        return ""
    direction = _DIRECTIONS.get(name_key(given))
    if direction == "blank" or (direction and field.has_order):
        return direction
    raise InputError(at_line(line, Text("dictionary.bad-when", name=field.name, when=excerpt(given))))


def _with_reasons(field: Field, stated: dict[str, StatedReason], sentences: dict[str, str]) -> Field:
    reasons = []
    for reason in ({reason.when: reason for reason in field.reasons} | stated).values():
        text = sentences[reason.code] if reason.code else reason.text
        reasons.append(StatedReason(when=reason.when, code=reason.code, text=text))
    return field.model_copy(update={"reasons": tuple(reasons)})
