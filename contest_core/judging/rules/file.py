"""Rules as a JSON file: `{"format": 1, "rules": [...]}`."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from contest_core.errors import InputError, unknown
from contest_core.judging.rules.definitions import Continuity, Monotonicity, ReasonRule, Rule
from contest_core.schema import Schema, parse_as
from contest_core.wording import Text

FORMAT = 1
MAX_RULES = 100
MAX_BYTES = 1_000_000
_KINDS: dict[str, type[Rule]] = {"continuity": Continuity, "monotonicity": Monotonicity, "reason": ReasonRule}


def dump_rules(rules: Sequence[Rule]) -> str:
    entries = [rule.model_dump(mode="json", exclude_none=True) for rule in rules]
    return json.dumps({"format": FORMAT, "rules": entries}, indent=2, ensure_ascii=False)


def load_rules(content: bytes, schema: Schema) -> tuple[Rule, ...]:
    if len(content) > MAX_BYTES:
        raise InputError(Text("rules.file-too-large"))
    try:
        data = json.loads(content)
    except (ValueError, RecursionError) as error:
        raise InputError(Text("rules.no-json", error=str(error))) from None
    return from_data(data, schema)


def from_data(data: object, schema: Schema) -> tuple[Rule, ...]:
    """What a rules file holds, or a list of rules."""
    if isinstance(data, dict):
        data = _lower_keys(data)
        if data.get("format", FORMAT) not in (FORMAT, str(FORMAT)):
            raise InputError(Text("rules.format", known=FORMAT, given=data["format"]))
    entries = data.get("rules") if isinstance(data, dict) else data
    if not isinstance(entries, list):
        raise InputError(Text("rules.no-list"))
    return read_rules(entries, schema)


def read_rules(entries: Sequence[Any], schema: Schema) -> tuple[Rule, ...]:
    """Repeats count once."""
    return tuple(dict.fromkeys(check_rules(entries, schema)))


def check_rules(entries: Sequence[Any], schema: Schema) -> tuple[Rule, ...]:
    """Check each rule against the schema and against the others."""
    if len(entries) > MAX_RULES:
        raise InputError(Text("rules.too-many", count=len(entries), most=MAX_RULES))
    rules = []
    problems = []
    for number, entry in enumerate(entries, 1):
        try:
            rules.append(_read(entry).checked(schema))
        except InputError as error:
            problems += [Text("rules.numbered", number=number, fault=problem) for problem in error.problems]
    signs = {(rule.on, rule.sign) for rule in rules if isinstance(rule, Monotonicity)}
    clashes = sorted({on[0] for on, sign in signs if sign > 0 and (on, -1) in signs})
    problems += [Text("rules.clash", field=name) for name in clashes]
    if problems:
        raise InputError(*problems)
    return tuple(rules)


def _lower_keys(entry: Mapping[Any, Any]) -> dict[str, Any]:
    return {str(key).strip().lower(): value for key, value in entry.items()}


def _read(entry: Any) -> Rule:
    if isinstance(entry, Continuity | Monotonicity | ReasonRule):
        return entry
    if not isinstance(entry, Mapping):
        raise InputError(Text("rules.no-kind"))
    entry = _lower_keys(entry)
    for choice in entry.keys() & {"kind", "more", "decision"}:
        entry[choice] = "_".join(str(entry[choice]).lower().split())
    if (kind := entry.get("kind", "")) not in _KINDS:
        raise unknown("kind", kind, _KINDS)
    return parse_as(_KINDS[kind], entry)
