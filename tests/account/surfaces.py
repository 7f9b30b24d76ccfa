"""What each surface says of one person. A reader yields the surface, whom it speaks of, and pairs of fact and value.

An assessment knows a record and its claims, but not the lender's files or any case. A letter knows only its own case.
"""

import json
import re
from dataclasses import replace

from contest_core.api import Workspace
from contest_core.desk.casework import downloads, histories
from contest_core.desk.decisions.journeys import journey_by_code
from contest_core.drawing.text_report import report
from contest_core.wording import Text, languages
from tests.account import screens, words
from tests.account.lenders import ID
from tests.account.words import ANY
from tests.office import pdf_text

RESULTS = ("conflict", "no_conflict", "unsettled")
JUDGED = ("correction", "multiplicity")


def pages(world, person, which=screens.PAGES):
    with world.entered("desk" if person.id in world.tokens else "demo"):
        visitor = screens.open_app(world, person)
        for page in which:
            yield f"page {page.__name__}", person, list(page(visitor, world.truth(person)))


def dashboard(world, person):
    return pages(world, person, [screens.dashboard])


def findings_panel(world, person):
    return pages(world, person, [screens.findings])


def _report(text):
    heading, *sections = text.split("\n\n")
    under = {section.partition("\n")[0]: section for section in sections}
    yield "outcome", words.outcome_in(heading)
    yield "policy", words.policy_in(heading)
    yield "reply", words.answered_in(under[Text("report.verdict")])
    reasons = under.get(Text("report.reasons"), "")
    yield "reasons", words.fields_in(reasons)
    yield "own_reasons", words.own_reasons_in(reasons)
    results = [(Text("common.at", place=Text(f"rules.result.{result}"), fault=ANY), result) for result in RESULTS]
    for line in under.get(Text("report.rules"), "").split("\n  - ")[1:]:
        number = re.search(r"\d+", line)[0]
        yield f"rule {number}", next(result for said, result in reversed(results) if words.says(line, said))
    for name in JUDGED:
        ground = Text(f"verdict.ground.{name}")
        findings = [
            (Text("verdict.finding", ground=ground, rank=Text(f"verdict.standing.{force}"), parts=[ANY]), status)
            for force, status in words.STATUS_OF.items()
        ]
        yield f"force {name}", words.which(under.get(Text("report.findings"), ""), findings)


def saved_findings(world, person):
    """The report that an applicant downloads."""
    if person.id in world.tokens:
        desk = world.office.holder(world.tokens[person.id])
        journey = journey_by_code(desk)
        account = journey.account(histories.of_inquiry(desk, journey.to_file))
        yield "saved findings", person, _report(report(account))


def _findings(findings):
    for name in JUDGED:
        status = None
        for finding in (finding for finding in findings if finding["ground"] == name):
            status = "if_proven" if finding["conditional"] else "found"
            status = "falls" if finding["falls"] else status
        yield f"finding {name}", status


def _json(data):
    assert data["failed"] == []
    yield "outcome", data["decision"]["outcome"]
    yield "policy", tuple(data["decision"]["rules"])
    yield "reasons", tuple(data["main_reasons"])
    yield from ((f"rule {tested['number']}", tested["result"]) for tested in data["rule_results"])
    yield from ((f"ground {name}", status) for name, status in data["grounds"].items())
    yield from _findings(data["findings"])


def _tables(assessment):
    yield from _findings(assessment.table("findings").to_dict("records"))
    effects = assessment.table("reasons").set_index("field").effect[assessment["main_reasons"]]
    yield "reasons", tuple(effects.abs().sort_values(ascending=False, kind="stable").index)


def _question(world, person):
    return {
        "rules": world.setting.rules,
        "correct": person.correction,
        "other_evidence": [person.evidence] if person.evidence else [],
        "language": person.language,
    }


def _without_files(person):
    return replace(person, recorded=None, own_reasons=(), cases=())


def notebook(world, person):
    record = person.record | {ID: person.id}
    assessment = Workspace(world.office.workspace).assess(applicant=record, **_question(world, person))
    about = _without_files(person)
    yield "JSON", about, _json(json.loads(json.dumps(assessment.to_dict())))
    yield "text report", about, _report(str(assessment))
    yield "notebook tables", about, _tables(assessment)
    yield "notebook HTML", about, screens.notebook(assessment.to_html(), world.truth(about))


def assessment_route(world, person):
    answer = world.routes.post(
        "/assessments", json={"record": person.record | {ID: person.id}} | _question(world, person)
    )
    yield "POST /assessments", _without_files(person), _json(answer.json())


def _principal(reasons, truth):
    yield "reasons principal", tuple(reason["field"] for reason in reasons if reason.get("field"))
    yield "own_reasons", words.own_reasons_in(" ".join(reason["text"] for reason in reasons))
    if not truth.mismatch:
        yield "policy", tuple(reason["rule"] for reason in reasons if reason.get("rule"))


def decision_route(world, person):
    data = world.routes.get(f"/decisions/{person.id}").json()
    decision = data["decision"]
    facts = [("approved", decision["approved"]), ("mismatch", decision["mismatch"]), ("standing", data["standing"])]
    yield "GET /decisions", person, [*facts, *_principal(data["reasons"], world.truth(person))]
    yield "GET /decisions", _without_files(person), [("outcome", decision["outcome"])]


def notice(world, person):
    address = f"/decisions/{person.id}/notice"
    answer = world.routes.get(address, headers={"Accept": "application/json"})
    yield "notice", person, [("gets_notice", answer.status_code == 200)]
    if answer.status_code == 200:
        yield "notice", person, _principal(answer.json()["reasons"], world.truth(person))
        text = pdf_text(world.routes.get(address).content)
        (listed,) = words.find(text, Text("notice.title.reasons") + ANY + Text("notice.title.automation"))
        facts = [("reasons principal", words.fields_in(listed)), ("own_reasons", words.own_reasons_in(listed))]
        yield "notice PDF", person, [*facts, ("policy", words.policy_in(text))]


def _letter(text):
    yield "reply", words.which(text, [(Text(f"letter.outcome.{end}"), end) for end in ("upheld", "overturned")])
    counted = [Text(f"letter.counted.{side}", reasons=[ANY]) for side in ("refused", "score")]
    yield "reasons given", words.listed_in(text, counted)
    yield "own_reasons", words.own_reasons_in(text)
    (section,) = words.find(text, Text("letter.found") + ANY + Text("letter.automation")) or ("",)
    for name in JUDGED:
        found = words.says(section, Text("letter.finding", ground=Text(f"verdict.ground.{name}"), summary=ANY))
        yield f"finding {name}", "found" if found else None


def letters(world, person):
    for case, reference in zip(person.cases, world.references.get(person.id, ()), strict=True):
        for at, round_ in enumerate(case.rounds):
            if round_.end in ("upheld", "overturned"):
                about = replace(person, cases=(replace(case, rounds=case.rounds[: at + 1]),))
                about = about if case.own else replace(about, correction={}, evidence="")
                yield "letter", about, _letter(pdf_text(downloads.letter(world.office.first, reference, at)))


def _audited(row, world):
    yield "outcome", row["lender_outcome"]
    yield "mismatch", row["mismatch"]
    yield "standing", row["standing"]
    yield "policy", tuple(filter(None, row["rules"].split(";")))
    yield "void", row["vote_void"]
    yield "finding multiplicity", "found" if row["level"] == "epistemic" else None
    schema = world.office.workspace.deployment().schema
    for number, rule in enumerate(world.rules, 1):
        if rule.words(schema) in json.loads(row["conflicts"]):
            yield f"rule {number}", "conflict"
        elif rule.words(schema) not in json.loads(row["unsettled"]):
            yield f"rule {number}", "no_conflict"
        elif row["outcome"] != "approved":  # for an approval the audit runs only the exact tests
            yield f"rule {number}", "unsettled"


def audit(world, person):
    with languages.using("en"):
        facts = list(_audited(world.audit[person.id], world))
    yield "audit", replace(person, correction={}, evidence=""), facts


READERS = (pages, saved_findings, notebook, assessment_route, decision_route, notice, letters, audit)
