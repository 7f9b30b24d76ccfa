"""Take or reverse what was proposed about a table."""

from collections.abc import Collection
from typing import Any, Literal

from contest_core.datasets import hints
from contest_core.datasets.description import Description, Proposed
from contest_core.schema import Field, Level, parse_as
from contest_core.schema.fields import name_key
from contest_core.wording import Text


def stands(about: Description, proposed: Proposed) -> bool:
    """The description decides, so an edit by any other way shows here too."""
    field = next((field for field in about.fields if field.name == proposed.column), None)
    if proposed.rule:
        return proposed.rule in about.rules
    if not proposed.settings:
        return field is None
    name, value = next(iter(proposed.settings.items()))
    if field is None:
        return False
    if name == "special":
        return bool(field.kept_codes)
    return bool(getattr(field, name) == value)


def applied(field: Field, proposed: Proposed, taken: bool) -> Field:
    data: dict[str, Any] = {name: value for name, value in field if name not in proposed.settings}
    data |= proposed.settings if taken else proposed.otherwise
    if "levels" in proposed.settings and data["kind"] != "number":  # each keeps its label
        kept = () if taken else field.codes
        codes = dict.fromkeys([*kept, *data.get("levels", ())])
        known = {level.code: level for level in field.levels}
        data["levels"] = [known.get(code) or Level(code=code, label=code) for code in codes]
    if data["kind"] == "unordered" and data.get("change") != "any":
        data["change"] = None
    return parse_as(Field, data)


def decided(about: Description, proposed: Proposed, taken: bool) -> Description:
    name = proposed.column
    fields = list(about.fields)
    rules = [rule for rule in about.rules if rule != proposed.rule]
    changes: dict[str, Any] = {}
    if proposed.rule:
        if taken:
            rules.append(proposed.rule)
    elif proposed.spare:
        fields = [field for field in fields if field.name != name]
        if not taken:
            fields.append(proposed.spare)
        changes["headline"] = [other for other in about.headline if other != name]
        if about.identifier in ("", name) and proposed.otherwise.get("identifier"):
            changes["identifier"] = name if taken else ""
    else:
        fields = [applied(field, proposed, taken) if field.name == name else field for field in fields]
    if not proposed.rule and not any(field.name == name and field.has_order for field in fields):
        rules = [rule for rule in rules if rule.get("field") != name]
    return parse_as(Description, dict(about) | changes | {"fields": fields, "rules": rules})


def unmerged(about: Description, inputs: object) -> tuple[Description, list[str]]:
    """A lender's model may tell apart what is read as one blank. `inputs` are its own, if it names them."""
    notes: list[str] = []
    for proposed in about.proposals:
        used = not isinstance(inputs, list) or any(name_key(n).startswith(name_key(proposed.column)) for n in inputs)
        if proposed.merges and used and stands(about, proposed):
            notes.append(Text("tables.several-unknowns", column=proposed.column))
            about = decided(about, proposed, False)
    return about, notes


def restored(about: Description, inputs: object) -> tuple[Description, list[str]]:
    """With the columns that were left out, and that a lender's model names as they are or one level at a time."""
    named = set(map(name_key, inputs)) if isinstance(inputs, list) else set()
    notes = list[str]()
    wider = about
    for proposed in about.proposals:
        if not proposed.spare:
            continue
        endings = ("", *proposed.spare.codes)
        if named & {name_key(proposed.column + ending) for ending in endings} and stands(about, proposed):
            notes.append(Text("tables.model-uses.left-out", column=proposed.column, evidence=proposed.evidence))
            wider = decided(wider, proposed, False)
    return wider.model_copy(update={"identifier": about.identifier}), notes


def on_inputs(about: Description, shown: Collection[str]) -> list[str]:
    """What the lender should know about a model that is shown these fields."""
    fields = {field.name: field for field in about.fields if field.name in shown}
    ages = [name for name in fields if hints.is_age(name)]
    notes = list[str]()
    if ages:
        notes.append(Text("tables.model-uses.age", names=ages))
    for proposed in about.proposals:
        if proposed.topic == "leak" and proposed.column in fields and stands(about, proposed):
            notes.append(Text("tables.model-uses.leak", column=proposed.column, evidence=proposed.evidence))
    return notes


def lines(about: Description) -> list[str]:
    """All proposals as text. The same advice about several columns takes one line."""
    columns: dict[str, list[str]] = {}
    for proposed in about.proposals:
        text = proposed.evidence
        if proposed.action:
            facts = {"evidence": text, "action": proposed.action}
            text = Text("tables.proposed" if stands(about, proposed) else "tables.offered", **facts)
        columns.setdefault(text, [])
        if proposed.topic == "advice":
            columns[text].append(proposed.column)
    told = list[str]()
    for text, names in columns.items():
        if names:
            told.append(Text("common.at", place=names, fault=text))
        else:
            told.append(text)
    return told + gaps(about)


def gaps(about: Description) -> list[str]:
    """What the names did not show."""
    found: dict[Literal["changeable", "protected"], bool] = {
        "changeable": any(field.change and field.should_matter and field.use == "model" for field in about.fields),
        "protected": any(field.protected for field in about.fields),
    }
    return [Text(f"tables.none-marked.{mark}") for mark in found if not found[mark]]
