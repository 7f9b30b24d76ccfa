"""An assessment as a readable report, written from its data alone."""

import textwrap
from collections.abc import Iterator, Mapping
from typing import Any

from contest_core.models import Decision
from contest_core.schema import Condition, Schema
from contest_core.verdict import Finding, Rung, guidance, phrases

Data = Mapping[str, Any]
_DERIVED = ("approved", "mismatch")


def report(data: Data, schema: Schema, next_steps: list[str]) -> str:
    decision = Decision(**{key: value for key, value in data["decision"].items() if key not in _DERIVED})
    mismatch = [phrases.mismatch(not data["decision"]["approved"])] if data["decision"]["mismatch"] else []
    who = f"Applicant {data['id']}" if data["id"] else "Applicant"
    sections = {
        f"{who}, model {data['settings']['model']} ({decision.model})": [
            *mismatch,
            phrases.by_model(decision) if mismatch else phrases.decided(decision),
            *_unseen(data, schema),
        ],
        "Verdict": _verdict(data),
        "Findings": _findings(data),
        "Also weighed": data["verdict"]["notes"],
        "Main reasons": _reasons(data, schema),
        "Nearest records with the other decision": _counterfactuals(data, schema),
        "What you could change": _advice(data, schema),
        "Flags": _flags(data, schema),
        "Strongest local effects (LIME)": _lime(data, schema),
        "What holds the decision in place (anchor)": _anchor(data, schema),
        "Could not be worked out": [*data["failed"], *data["verdict"]["missing"]],
        "What to do next": next_steps,
    }
    blocks = [(title, list(lines)) for title, lines in sections.items()]
    shown = ["\n".join([_printable(title), *map(_item, lines)]) for title, lines in blocks if lines]
    return "\n\n".join([*shown, guidance.NO_LEGAL_ADVICE])


def _model_approves(data: Data) -> bool:
    return data["decision"]["approved"] != data["decision"]["mismatch"]


def _printable(text: str) -> str:
    """Keep control codes in a person's text away from the terminal."""
    return "".join(character if character.isprintable() else " " for character in text)


def _item(text: str) -> str:
    return textwrap.fill(_printable(text), 100, initial_indent="  - ", subsequent_indent="    ")


def _unseen(data: Data, schema: Schema) -> Iterator[str]:
    for name in data["unseen"]:
        yield f"The model never saw {phrases.values(schema, {name: data['record'][name]})} in training."


def _verdict(data: Data) -> Iterator[str]:
    level, if_proven = Rung(data["verdict"]["level"]), Rung(data["verdict"]["if_proven"])
    yield data["verdict"]["answer"]
    if data["decision"]["approved"] and if_proven.overturns:
        yield "The levels below are those of the case against the approval."
    yield f"Level {level}: {phrases.RUNGS[level]}."
    if if_proven != level:
        yield f"If proven, {if_proven}: {phrases.RUNGS[if_proven]}."


def _findings(data: Data) -> Iterator[str]:
    for finding in map(Finding.model_validate, data["findings"]):
        shared = phrases.shared(finding, _model_approves(data))
        yield f"{phrases.GROUNDS[finding.ground]} ({finding.level}). {finding.summary} {finding.assumption} {shared}"


def _reasons(data: Data, schema: Schema) -> Iterator[str]:
    sign = 1 if _model_approves(data) else -1
    for reason in sorted(data["reasons"] or [], key=lambda reason: -sign * reason["effect"])[:4]:
        if sign * reason["effect"] >= 0.005:
            field = schema[reason["field"]]
            yield f"{field.label}: {field.show(reason['value'])} ({reason['effect']:+.2f})"


def _counterfactuals(data: Data, schema: Schema) -> Iterator[str]:
    for found in data["counterfactuals"] or []:
        proven = ", proven nearest" if found["proven_nearest"] else ""
        change = phrases.changes(schema, data["record"], found["changes"])
        yield f"With {change} (distance {found['distance']:.4f}, {found['kind']}{proven})."
    if data["counterfactual_search"] in phrases.NOT_FOUND:
        yield phrases.NOT_FOUND[data["counterfactual_search"]]


def _advice(data: Data, schema: Schema) -> Iterator[str]:
    if _model_approves(data) or not (advice := data["advice"]):
        return
    robust = advice["most_rivals_accept"]
    for found in [*advice["found"], *([robust] if robust and robust not in advice["found"] else [])]:
        votes = f"{found['rivals_approve']} of {data['multiplicity']['models']} rival models would approve."
        change = phrases.changes(schema, data["record"], found["changes"])
        yield f"With {change}. {votes} {phrases.typical(found['typicality'])}"
    if advice["search"] in phrases.NOT_FOUND:
        yield phrases.NOT_FOUND[advice["search"]]


def _flags(data: Data, schema: Schema) -> Iterator[str]:
    flags = data["contesting"] or {"protected_alone": [], "contradictions": []}
    for change in flags["protected_alone"]:
        yield phrases.protected_flip(schema, data["record"], change)
    for pair in flags["contradictions"]:
        yield phrases.contradiction(schema, pair["field"], pair["up"], pair["down"])


def _lime(data: Data, schema: Schema) -> Iterator[str]:
    if not (lime := data["lime"]):
        return
    for name, weight in sorted(lime["weights"].items(), key=lambda entry: -abs(entry[1]["weight"]))[:5]:
        unstable = "" if weight["stable"] else ", sign not stable"
        yield f"{schema[name].label}: {weight['weight']:+.3f} ({weight['low']:+.3f} to {weight['high']:+.3f}{unstable})"
    yield f"This straight-line summary explains {lime['fit']:.0%} of how the score varies nearby."


def _anchor(data: Data, schema: Schema) -> Iterator[str]:
    if not (anchor := data["anchor"]):
        return
    yield from (Condition(**condition).words(schema) for condition in anchor["conditions"])
    if not anchor["conditions"]:
        yield f"No condition: {anchor['precision']:.1%} of all samples get this decision."
    yield (
        f"Precision {anchor['precision']:.1%} (at least {anchor['precision_low']:.1%}), coverage "
        f"{anchor['coverage']:.1%}"
        f" under the {anchor['sampler']} sampler. "
        f"{'Certified' if anchor['eligible'] else 'Not eligible: it supports no finding'}."
    )
    for number, check in enumerate(anchor["reason_rules"], 1):
        yield f"Reason rule {number}: {'conflict' if check['conflict'] else 'no conflict'}."
        if rows := check["training_rows"]:
            yield (
                f"Of the training rows, {rows['anchor']} meet the anchor, {rows['rule']} meet that rule, and "
                f"{rows['both']} meet both."
            )
