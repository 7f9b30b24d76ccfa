"""Demo cases, one for each kind of outcome, found by assessing the refused test borrowers."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from contest_core.explainers.counterfactual import nearest
from contest_core.explainers.options import Options
from contest_core.judging.grounds import Claims, claims_of, continuity, multiplicity, overruling
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.judging import judge
from contest_core.judging.rules import Continuity, Rule
from contest_core.judging.verdict import Rung, phrases
from contest_core.wording import Text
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
    claims: Claims = Claims()  # noqa: RUF009
    #: The starter rules that the demo applicant agrees with.
    adopted: tuple[Rule, ...] = ()


def examples(workspace: WorkspaceFolder) -> tuple[list[Example], bool]:
    """The examples that can be shown now, and whether more will follow once the rivals are trained."""
    deployment = workspace.deployment()
    waiting = bool(deployment.panels.missing())
    return _find(workspace, deployment, waiting), waiting


def refused_test_applicants(workspace: WorkspaceFolder, deployment: Deployment | None = None) -> list[Inquiry]:
    deployment = deployment or workspace.deployment()
    options = Options(threshold=deployment.spec.threshold, neighbourhood=workspace.settings.neighbourhood)
    claims = claims_of(deployment.starter_rules)
    rows = deployment.dataset.split[1][np.flatnonzero(~deployment.others.test_approvals())[:_MOST_TRIED]]
    people = (deployment.dataset.applicant(int(row)) for row in rows)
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
                story = Text("inquiry.example.wrong-data", changes=change)
                title = Text("verdict.ground.correction")
                upshot = Text("cases.strength.4")
                yield Example(title, story, upshot, _row(inquiry), claims_of(corrections=flip.changes))


def _near_twin(refused: list[Inquiry]) -> Iterator[Example]:
    for inquiry in refused:
        for rule in inquiry.claims.rules:
            if isinstance(rule, Continuity) and (twin := continuity.check(inquiry.explanations, rule).twin):
                change = phrases.changes(inquiry.schema, inquiry.applicant.values, twin.changes)
                story = Text("inquiry.example.twin", changes=change)
                yield Example(
                    Text("verdict.ground.continuity"), story, Text("cases.strength.1"), _row(inquiry), adopted=(rule,)
                )


def _split_vote(refused: list[Inquiry]) -> Iterator[Example]:
    for inquiry in sorted(refused, key=lambda inquiry: -inquiry.vote.dissent.hits):
        strong = multiplicity.outvotes(inquiry.vote, inquiry.settings.dissent)
        yes = inquiry.vote.approval
        if strong or multiplicity.close_call(inquiry):
            story = Text(f"inquiry.example.split.{inquiry.vote.kind}", hits=yes.hits, trials=yes.trials)
            upshot = Text("cases.strength.5") if strong else Text("inquiry.example.close-call")
            yield Example(Text("verdict.ground.multiplicity"), story, upshot, _row(inquiry))


def _new_evidence(refused: list[Inquiry]) -> Iterator[Example]:
    """Each person's own held-back values come first; then other people's, as a supposition."""
    names = refused[0].deployment.spec.evidence if refused else ()
    held = [{name: inquiry.applicant.values[name] for name in names} for inquiry in refused if names]
    others = list({tuple(values.items()): values for values in held}.values())[:10]
    for inquiry, values in [*zip(refused, held, strict=False), *((i, v) for v in others for i in refused)]:
        offered = replace(inquiry, claims=claims_of(evidence=values))
        if (measured := offered.if_true.measured) and measured.overrules:
            story = overruling.in_words(inquiry.schema, measured)
            if any(inquiry.applicant.values[name] != value for name, value in values.items()):
                story = Text("inquiry.example.supposed", story=story)
            title = Text("verdict.ground.overruling")
            upshot = Text("cases.strength.4")
            yield Example(title, story, upshot, _row(inquiry), offered.claims)


def _nothing(refused: list[Inquiry]) -> Iterator[Example]:
    for inquiry in refused:
        verdict = judge(inquiry, in_full=False)
        if verdict.level == Rung.NONE and not verdict.close_call and not verdict.missing:
            kind = inquiry.vote.kind
            yes = inquiry.vote.approval
            story = Text(f"inquiry.example.agreed.{kind}", misses=yes.trials - yes.hits, trials=yes.trials)
            yield Example(Text("inquiry.example.nothing"), story, Text("inquiry.example.no-grounds"), _row(inquiry))
