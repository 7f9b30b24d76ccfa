"""Turn an inquiry into what a case keeps, and a kept case back into an inquiry."""

from collections.abc import Iterator, Sequence
from functools import partial

from contest_core.cases import Case, Claim, Entry, Review, Snapshot
from contest_core.evidence.overruling import break_even_ratio
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.request import MAX_TEXT, Claims, Options
from contest_core.schema import Applicant
from contest_core.verdict import phrases
from contest_core.workspace.failures import try_or_none
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.settings import Settings

_FROZEN_SETTINGS = {"dissent", "neighbourhood", "adopted_rules"}


def snapshot(inquiry: Inquiry) -> Snapshot:
    """An explainer that breaks leaves a gap, and never stops a filing."""
    reasons = try_or_none("The main reasons", lambda: inquiry.explanations.reasons.effects) or ()
    effects, values = {reason.field: reason.effect for reason in reasons}, inquiry.applicant.values
    entries = [
        Entry(
            field=field.name,
            label=field.label,
            value=values[field.name],
            shown=field.show(values[field.name]),
            effect=effects.get(field.name),
            used=field.name in inquiry.deployment.fields,
        )
        for field in inquiry.schema.fields
        if field.name in values
    ]
    return Snapshot(
        application=inquiry.applicant.id,
        entries=tuple(entries),
        model_name=inquiry.deployment.name,
        decision=inquiry.decision,
        corrected=inquiry.corrected.after if inquiry.corrected.corrections else None,
        vote=try_or_none("The vote", lambda: inquiry.vote.approval),
        verdict=inquiry.verdict,
        rules=tuple(rule.words(inquiry.schema) for rule in inquiry.claims.rules),
        options=inquiry.options.model_dump(mode="json", exclude={"limits"}),
        settings=inquiry.settings.model_dump(mode="json", include=_FROZEN_SETTINGS),
        caveat=inquiry.deployment.dataset.about.caveat,
    )


def claims(inquiry: Inquiry, *, test_rules: bool = True) -> tuple[Claim, ...]:
    """Other evidence is judged as a whole. A rule needs an answer only if the model breaks it."""
    text = "\n".join(inquiry.claims.other_evidence).strip()
    other = [Claim(key="other", kind="other_evidence", title="Other evidence", claimed=text)] if text else []
    return (*_about_fields(inquiry), *other, *(_broken_rules(inquiry) if test_rules else ()))


def _about_fields(inquiry: Inquiry) -> Iterator[Claim]:
    record = inquiry.applicant.values
    corrections = {correction.field: correction.claimed for correction in inquiry.corrected.corrections}
    for kind, values in (("correction", corrections), ("evidence", inquiry.claims.evidence)):
        for name, value in values.items():
            field = inquiry.schema[name]
            recorded = field.show(record[name], value) if name in record else "not on file"
            words = {"title": field.label, "recorded": recorded, "claimed": field.show(value, record.get(name))}
            yield Claim.model_validate(words | {"key": f"{kind}-{name}", "kind": kind, "field": name, "value": value})


def _broken_rules(inquiry: Inquiry) -> Iterator[Claim]:
    for number, rule in enumerate(inquiry.claims.rules, 1):
        if try_or_none("A rule", partial(inquiry.explanations.conflict, rule)):
            title, words = f"Rule {number}, {phrases.GROUNDS[rule.kind].lower()}", rule.words(inquiry.schema)
            yield Claim(
                key=f"rule-{number}", kind="rule", title=title, claimed=words, rule=rule.model_dump(mode="json")
            )


def rejudged(workspace: WorkspaceFolder, case: Case, claims: Sequence[Claim]) -> Snapshot:
    """The snapshot as it would be, had these claims been filed."""
    inquiry = _reopened(workspace, case, claims)
    corrected = inquiry.corrected.after if inquiry.corrected.corrections else None
    return case.snapshot.model_copy(update={"verdict": inquiry.verdict, "corrected": corrected})


def review(workspace: WorkspaceFolder, case: Case) -> Review:
    """Only accepted claims count."""
    accepted = case.answered("accepted")
    ratio = next((case.heard.rulings[claim.key].ratio for claim in accepted if claim.kind == "other_evidence"), None)
    inquiry = _reopened(workspace, case, accepted, proven=True, judged_ratio=ratio, other_evidence=())
    return Review(
        decision=inquiry.corrected.after,
        verdict=inquiry.judge(count_peers=False),
        break_even=break_even_ratio(inquiry.judged_basis),
    )


def _reopened(workspace: WorkspaceFolder, case: Case, claims: Sequence[Claim], **standing: object) -> Inquiry:
    """With the model, and only the settings, that the case froze."""
    frozen = case.snapshot
    deployment = workspace.decider(frozen.model_name, frozen.decision.model)
    rules = [claim.rule for claim in claims if claim.rule]  # checked on filing, against the bounds of that day
    stated = Claims(
        rules=Claims.model_validate({"rules": rules}).rules,
        corrections={claim.field: claim.value for claim in claims if claim.kind == "correction"},
        evidence={claim.field: claim.value for claim in claims if claim.kind == "evidence"},
        other_evidence=tuple(claim.claimed[:MAX_TEXT] for claim in claims if claim.kind == "other_evidence"),
    ).model_copy(update=standing)
    settings, options = Settings.model_validate(frozen.settings), Options.model_validate(frozen.options)
    options = options.model_copy(update={"anchors": "builtin"})  # alibi may be gone, or not licensed here
    return Inquiry(deployment, settings, Applicant(frozen.record), stated, options, recorded=not frozen.verdict.refused)
