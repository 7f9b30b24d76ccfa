"""An assessment as a readable report, written from its data alone."""

import textwrap
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from contest_core.models import Decision
from contest_core.schema import Condition, Schema
from contest_core.verdict import Finding, Rung, phrases
from contest_core.wording import Text, worded

Data = Mapping[str, Any]


def report(data: Data, decision: Decision, schema: Schema, next_steps: Iterable[str]) -> str:
    mismatch = [phrases.mismatch(not data["decision"]["approved"])] if data["decision"]["mismatch"] else []
    who = {"id": data["id"], "model": data["settings"]["model"], "fingerprint": decision.model}
    sections = {
        Text("report.title" if data["id"] else "report.title-no-id", **who): [
            *mismatch,
            phrases.by_model(decision) if mismatch else phrases.decided(decision),
            *_unseen(data, schema),
        ],
        Text("report.verdict"): _verdict(data),
        Text("report.findings"): _findings(data),
        Text("report.notes"): data["verdict"]["notes"],
        Text("report.reasons"): () if decision.rules and decision.passes else _reasons(data, decision, schema),
        Text("advice.check-first"): (
            Text("common.at", place=schema[suspect["field"]].label, fault=suspect["document"])
            for suspect in (data["check_first"] or [])[:3]
        ),
        Text("report.counterfactuals"): _counterfactuals(data, schema),
        Text("report.advice"): _advice(data, schema),
        Text("report.flags"): _flags(data, schema),
        Text("report.lime"): _lime(data, schema),
        Text("report.anchor"): _anchor(data, schema),
        Text("report.failed"): [*data["failed"], *data["verdict"]["missing"]],
        Text("report.next"): next_steps,
    }
    blocks = [(title, list(lines)) for title, lines in sections.items()]
    shown = ["\n".join([_printable(title), *map(_item, lines)]) for title, lines in blocks if lines]
    return "\n\n".join([*shown, Text("verdict.no-legal-advice")])


def _model_approves(data: Data) -> bool:
    return data["decision"]["outcome"] == "approved"


def _printable(text: str) -> str:
    """Keep control codes in a person's text away from the terminal."""
    return "".join(c if c.isprintable() or c in "\xa0\u202f" else " " for c in worded(text))


def _item(text: str) -> str:
    return textwrap.fill(_printable(text), 100, initial_indent="  - ", subsequent_indent="    ")


def _unseen(data: Data, schema: Schema) -> Iterator[str]:
    for name in data["unseen"]:
        yield Text("report.unseen", values=phrases.values(schema, {name: data["record"][name]}))


def _verdict(data: Data) -> Iterator[str]:
    level, if_proven = Rung(data["verdict"]["level"]), Rung(data["verdict"]["if_proven"])
    yield data["verdict"]["answer"]
    if data["decision"]["approved"] and if_proven.overturns:
        yield Text("report.against-approval")
    meaning = Text(f"verdict.rung.{level}")
    yield Text("report.level" if if_proven == level else "report.level-so-far", level=level, meaning=meaning)
    if if_proven != level:
        yield Text("report.if-proven", level=if_proven, meaning=Text(f"verdict.rung.{if_proven}"))


def _findings(data: Data) -> Iterator[str]:
    for finding in map(Finding.model_validate, data["findings"]):
        yield phrases.in_full(finding, finding.level, _model_approves(data))


def _reasons(data: Data, decision: Decision, schema: Schema) -> Iterator[str]:
    sign = 1 if decision.passes else -1
    for reason in sorted(data["reasons"] or [], key=lambda reason: -sign * reason["effect"])[:4]:
        if sign * reason["effect"] >= 0.005:
            field = schema[reason["field"]]
            entry = {"label": field.label, "value": field.show(reason["value"]), "effect": reason["effect"]}
            words = Text("report.points-lost" if "points" in data["decision"] else "report.reason", **entry)
            yield words if decision.approved else phrases.sentences(words, Text(f"advice.alone.{reason['alone']}"))


def _counterfactuals(data: Data, schema: Schema) -> Iterator[str]:
    for found in data["counterfactuals"] or []:
        change = phrases.changes(schema, data["record"], found["changes"])
        facts = {"changes": change, "distance": found["distance"], "kind": Text(f"explanations.kind.{found['kind']}")}
        yield Text("report.nearest" if found["proven_nearest"] else "report.near", **facts)
    yield from _not_found(data["counterfactual_search"])


def _not_found(outcome: str | None) -> list[Text]:
    return [Text(f"verdict.search.{outcome}")] if outcome in ("none_exists", "stopped") else []


def _advice(data: Data, schema: Schema) -> Iterator[str]:
    if _model_approves(data) or not (advice := data["advice"]):
        return
    leading = [(way, found) for way in ("lasting", "safest") if (found := data[f"{way}_advice"])]
    for way, found in [*leading, *(("minimum", found) for found in advice["found"])]:
        votes = {"hits": found["rivals_approve"], "trials": data["multiplicity"]["models"]}
        change = phrases.changes(schema, data["record"], found["changes"])
        words = Text("report.change", changes=change, typical=phrases.typical(found["typicality"]), **votes)
        yield Text("common.at", place=Text(f"advice.way.{way}"), fault=words)
    closed = advice["with_any_number_of_changes"] == "none_exists"
    yield from [Text("advice.no-recourse")] if closed else _not_found(advice["search"])
    if not advice["found"] and advice["with_any_number_of_changes"] == "found":
        yield Text("report.with-more-changes", most=data["settings"]["max_changes"])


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
        yield Text(
            "report.weight" if weight["stable"] else "report.unstable-weight", label=schema[name].label, **weight
        )
    yield Text("report.fit", fit=lime["fit"])


def _anchor(data: Data, schema: Schema) -> Iterator[str]:
    if not (anchor := data["anchor"]):
        return
    if (short := anchor["short"])["conditions"] != anchor["conditions"]:
        few = [Condition(**condition).words(schema) for condition in short["conditions"]]
        yield Text(
            "report.short-certified" if short["eligible"] else "report.short", few=few, precision=short["precision"]
        )
    yield from (Condition(**condition).words(schema) for condition in anchor["conditions"])
    if not anchor["conditions"]:
        yield Text("report.no-condition", precision=anchor["precision"])
    yield Text("report.certified" if anchor["eligible"] else "report.not-certified", **anchor)
    for number, check in enumerate(anchor["reason_rules"], 1):
        yield Text("report.conflict" if check["conflict"] else "report.no-conflict", number=number)
        if rows := check["training_rows"]:
            yield Text("report.training-rows", **rows)
