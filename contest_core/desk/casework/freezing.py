"""Turn an inquiry into what a case keeps, and a kept case back into an inquiry."""

from collections.abc import Iterable
from dataclasses import replace

from contest_core.cases import Case, Entry, Review, Snapshot
from contest_core.failures import try_or_none
from contest_core.judging.evidence.overruling import break_even_ratio
from contest_core.judging.grounds import Claim, Claims
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.judging import judge
from contest_core.judging.grounds.overruling import judged_basis
from contest_core.judging.grounds.standards import Standards
from contest_core.models import Decision
from contest_core.schema import Applicant
from contest_core.wording import Text
from contest_core.workspace.folder import WorkspaceFolder


def snapshot(inquiry: Inquiry) -> Snapshot:
    """An explainer that breaks leaves a gap, and never stops a filing. A starter rule is nobody's claim."""
    listed = [each for each in inquiry.rules if each.own]
    inquiry = _without_starter_rules(inquiry)
    reasons = try_or_none("reasons", lambda: inquiry.explanations.reasons.effects) or ()
    effects = {reason.field: reason.effect for reason in reasons}
    values = inquiry.applicant.values
    entries = [
        Entry(
            field=field.name,
            label=field.label,
            value=values[field.name],
            shown=field.show(values[field.name]),
            effect=effects.get(field.name),
            used=field.name in inquiry.deployment.used,
        )
        for field in inquiry.schema.fields
        if field.name in values
    ]
    return Snapshot(
        application=inquiry.applicant.id,
        entries=tuple(entries),
        model_name=inquiry.deployment.name,
        product=inquiry.deployment.spec.product,
        decision=inquiry.decision,
        corrected=_corrected(inquiry),
        vote=try_or_none("vote", lambda: inquiry.vote.approval),
        rivals_mean=try_or_none("vote", lambda: None if inquiry.void("rivals") else inquiry.vote.mean),
        verdict=judge(inquiry),
        rules=tuple(Text("rules.numbered", number=n, fault=rule.words(inquiry.schema)) for n, rule, _ in listed),
        options=inquiry.options.model_copy(update={"limits": {}}),
        settings=Standards(**{name: getattr(inquiry.settings, name) for name in Standards.model_fields}),
        caveat=inquiry.deployment.dataset.about.caveat,
        spread=inquiry.subject.space.spread,
        relations=tuple(inquiry.subject.space.relations),
    )


def _without_starter_rules(inquiry: Inquiry) -> Inquiry:
    own = replace(inquiry, tests_starters=False)
    own.learn_from(inquiry)
    return own


def _corrected(inquiry: Inquiry) -> Decision | None:
    corrected = inquiry.if_true.corrected
    return corrected.after if corrected.corrections else None


def rejudged(workspace: WorkspaceFolder, case: Case, claims: Claims) -> Snapshot:
    """The snapshot as it would be, had these claims been filed."""
    inquiry = _reopened(workspace, case, claims, proven=False)
    return case.snapshot.model_copy(update={"verdict": judge(inquiry), "corrected": _corrected(inquiry)})


def review(workspace: WorkspaceFolder, case: Case) -> Review:
    return _review(workspace, case, (claim for claim in case.ruled if claim.standing == "accepted"))


def effects(workspace: WorkspaceFolder, case: Case) -> dict[str, Review]:
    """By its key, the review if a stated value were accepted too. Under "" is the one if all open ones were."""
    accepted = [claim for claim in case.ruled if claim.standing == "accepted" and not claim.rule]
    stated = [claim for claim in case.ruled if claim.standing != "accepted" and claim.field]
    more = {claim.key: [claim] for claim in stated} | {"": [claim for claim in stated if claim.standing == "claimed"]}
    return {key: _review(workspace, case, [*accepted, *claims]) for key, claims in more.items()}


def as_it_stands(workspace: WorkspaceFolder, case: Case) -> Inquiry:
    """With every claim that was not rejected. They count as proven once none is open."""
    claims = Claims(claim for claim in case.ruled if claim.standing != "rejected")
    return _reopened(workspace, case, claims, proven=all(claim.standing == "accepted" for claim in claims))


def _review(workspace: WorkspaceFolder, case: Case, accepted: Iterable[Claim]) -> Review:
    inquiry = _reopened(workspace, case, Claims(accepted), proven=True)
    decision = inquiry.if_true.corrected.after
    verdict = judge(inquiry, in_full=False)
    return Review(decision=decision, verdict=verdict, break_even=break_even_ratio(judged_basis(inquiry)))


def _reopened(workspace: WorkspaceFolder, case: Case, claims: Claims, *, proven: bool) -> Inquiry:
    """With the model, and only the settings, that the case froze."""
    frozen = case.snapshot
    deployment = workspace.decider(frozen.model_name, frozen.decision.model).measuring_by(
        frozen.spread, frozen.relations
    )
    applicant = Applicant(frozen.record, frozen.application)
    options = frozen.options.model_copy(update={"anchors": "builtin"})  # alibi may be gone, or not licensed here
    approved = not frozen.verdict.refused
    return Inquiry(deployment, frozen.settings, applicant, claims, options, recorded=approved, proven=proven)
