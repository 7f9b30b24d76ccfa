"""Demo cases, one for each kind of outcome, found by assessing the refused test borrowers."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from contest_core.explainers.counterfactual import nearest
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.request import Claims, Options
from contest_core.models import approves
from contest_core.rules import Continuity
from contest_core.schema import Value
from contest_core.verdict import Rung, grounds, phrases
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder

_MOST_TRIED = 100


@dataclass(frozen=True)
class Example:
    title: str
    story: str
    #: What the story amounts to.
    upshot: str
    row: int
    corrections: dict[str, Value] = field(default_factory=dict)
    evidence: dict[str, Value] = field(default_factory=dict)


def examples(workspace: WorkspaceFolder) -> tuple[list[Example], bool]:
    """The examples that can be shown now, and whether more will follow once the rivals are trained."""
    deployment = workspace.deployment()
    waiting = not (deployment.is_trained("rivals") and deployment.is_trained("retrained"))
    return _find(workspace, deployment, waiting), waiting


def refused_test_applicants(workspace: WorkspaceFolder) -> list[Inquiry]:
    deployment = workspace.deployment()
    options = Options(threshold=deployment.spec.threshold, neighbourhood=workspace.settings.neighbourhood)
    claims = Claims(rules=deployment.starter_rules)
    rows = workspace.dataset.split[1][
        np.flatnonzero(~approves(deployment.test_scores, options.threshold))[:_MOST_TRIED]
    ]
    people = (workspace.dataset.applicant(int(row)) for row in rows)
    return [Inquiry(deployment, workspace.settings, person, claims, options, recorded=None) for person in people]


def _row(inquiry: Inquiry) -> int:
    return inquiry.applicant.row or 0


@lru_cache(maxsize=8)
def _find(workspace: WorkspaceFolder, _active: Deployment, without_rivals: bool) -> list[Example]:
    refused = refused_test_applicants(workspace)
    refused.sort(key=lambda inquiry: inquiry.decision.probability_good)
    finders = [wrong_data, _near_twin] + ([] if without_rivals else [_split_vote, _new_evidence, _nothing])
    found: dict[object, Example] = {}
    for finder in finders:
        unused = [i for i in refused if _row(i) not in [example.row for example in found.values()]]
        if example := next(finder(unused), None):
            found[finder] = example
    return [
        found[finder] for finder in (_split_vote, wrong_data, _new_evidence, _near_twin, _nothing) if finder in found
    ]


def wrong_data(refused: list[Inquiry]) -> Iterator[Example]:
    for inquiry in refused:
        fields = inquiry.schema.fields
        rooms = [room for room in inquiry.alternatives.rooms if fields[room.column].should_matter]
        ranks = [room for room in rooms if fields[room.column].kind == "ordered"]
        for flip in nearest(inquiry.subject, ranks or rooms, 1).found:
            if inquiry.alternatives.kind(flip) != "contesting":
                change = phrases.changes(inquiry.schema, inquiry.applicant.values, flip.changes)
                story = f"Suppose that one entry is wrong. With {change}, the same model approves."
                yield Example("Wrong data", story, "Grounds, if proven", _row(inquiry), flip.changes)


def _near_twin(refused: list[Inquiry]) -> Iterator[Example]:
    for inquiry in refused:
        for rule in inquiry.claims.rules:
            if isinstance(rule, Continuity) and (twin := inquiry.explanations.continuity(rule).twin):
                change = phrases.changes(inquiry.schema, inquiry.applicant.values, twin.changes)
                story = f"With {change}, the model approves. That looks odd, but does not show who was decided wrongly."
                yield Example("A near twin", story, "Not enough to overturn", _row(inquiry))


def _split_vote(refused: list[Inquiry]) -> Iterator[Example]:
    for inquiry in sorted(refused, key=lambda inquiry: -inquiry.vote.dissent.hits):
        strong = grounds.multiplicity_finding(inquiry.vote, inquiry.settings.dissent)
        if strong or inquiry.close_call:
            yes = inquiry.vote.approval
            story = (
                f"The lender's model refuses, but {yes.hits} of {yes.trials} "
                f"{phrases.rivals(inquiry.vote)} would approve."
            )
            upshot = "Grounds to overturn" if strong else "A close call"
            yield Example("Second opinions", story, upshot, _row(inquiry))


def _new_evidence(refused: list[Inquiry]) -> Iterator[Example]:
    """Each person's own held-back values come first; then other people's, as a supposition."""
    names = refused[0].deployment.spec.evidence if refused else ()
    held = [{name: inquiry.applicant.values[name] for name in names} for inquiry in refused if names]
    others = list({tuple(values.items()): values for values in held}.values())[:10]
    for inquiry, values in [*zip(refused, held, strict=False), *((i, v) for v in others for i in refused)]:
        offered = replace(inquiry, claims=Claims(evidence=values))
        if offered.measured and offered.measured.overrules:
            own = all(inquiry.applicant.values[name] == value for name, value in values.items())
            story = ("" if own else "Suppose that the applicant brings proof. ") + grounds.measured_in_words(
                inquiry.schema, offered.measured
            )
            yield Example("New evidence", story, "Grounds, if proven", _row(inquiry), evidence=values)


def _nothing(refused: list[Inquiry]) -> Iterator[Example]:
    for inquiry in refused:
        verdict = inquiry.judge(count_peers=False)
        if verdict.level == Rung.NONE and not verdict.close_call and not verdict.missing:
            yes = inquiry.vote.approval
            story = (
                f"No rule is broken, and {yes.trials - yes.hits} of {yes.trials} "
                f"{phrases.rivals(inquiry.vote)} refuse too."
            )
            yield Example("Nothing found", story, "No grounds", _row(inquiry))
