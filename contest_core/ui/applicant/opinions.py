"""The rivals' vote on one person, and why it deserves a hearing."""

from typing import Final

import numpy as np
import streamlit as st

from contest_core.drawing.charts import rivals as charts
from contest_core.drawing.charts.counts import share_dots
from contest_core.inquiry.account import Account
from contest_core.inquiry.statuses import GroundStatus
from contest_core.judging.evidence.track_record import calibration
from contest_core.judging.grounds import multiplicity
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.verdict import phrases
from contest_core.models import Outcome
from contest_core.models.process import family_name
from contest_core.ui import blocks, session
from contest_core.ui.blocks import show
from contest_core.wording import Text

_BANDS: Final = (1, 2, 3, 4)
#: Kinds of model whose shares of approval are closer than this vote alike.
_ALIKE = 0.15


def _result(account: Account) -> None:
    inquiry = account.inquiry
    vote = inquiry.vote
    words = multiplicity.in_words(vote, corrected=inquiry.proven and inquiry.if_true.moves)
    counts = {"hits": vote.approval.hits, "trials": vote.approval.trials}
    theirs = ""
    if inquiry.if_true.moves and not inquiry.proven:
        theirs = multiplicity.in_words(inquiry.if_true.vote, corrected=True)
    ground = account.ground("multiplicity")
    summary = assumption = ""
    if ground.finding:
        summary = ground.finding.summary
        assumption = ground.finding.assumption
    if ground.void:
        blocks.banner("info", words, multiplicity.why_void(inquiry, ground.void))
        return
    if account.outcome is Outcome.APPROVED:
        blocks.banner("approved", words, Text("claims.vote-on-approval"))
        return
    match ground.status:
        case GroundStatus.FOUND:
            blocks.banner("yes", words, Text("claims.vote-is-ground"), assumption)
        case GroundStatus.IF_PROVEN:
            blocks.banner("maybe", Text(f"claims.vote-on-record.{vote.kind}", **counts), summary, assumption)
        case GroundStatus.FALLS:
            blocks.banner("maybe", Text(f"claims.vote-on-wrong-record.{vote.kind}", **counts), assumption)
        case GroundStatus.CLOSE_CALL:
            meaning = Text("claims.close-call-meaning")
            blocks.banner("maybe", Text("claims.close-call", vote=words), meaning, theirs)
        case GroundStatus.NOT_FOUND if account.vote_is_needless:
            blocks.banner("info", words, Text("dashboard.vote-needless"))
        case GroundStatus.NOT_FOUND:
            blocks.banner("no", words, Text("claims.vote-is-no-ground"), theirs)
        case _:
            blocks.banner("info", words, Text("claims.ground-missed"))


def vote(account: Account) -> None:
    _result(account)
    inquiry = account.inquiry
    kind = inquiry.vote.kind
    words = multiplicity.in_words(inquiry.vote, corrected=inquiry.proven and inquiry.if_true.moves)
    falls_short = account.ground("multiplicity").status in (GroundStatus.CLOSE_CALL, GroundStatus.NOT_FOUND)
    if (
        falls_short
        and account.outcome is not Outcome.APPROVED
        and account.votes_needed
        and not account.vote_is_needless
    ):
        blocks.say(Text("dashboard.vote-needs", needed=account.votes_needed))
    if inquiry.deployment.others.rivals.selection.resampled and kind == "equals":
        blocks.say(Text("claims.rivals-resampled"))
    else:
        blocks.say(Text("claims.rivals" if kind == "equals" else "claims.stand-ins"))
    show(charts.ballot(inquiry.vote), words)
    if not account.disclosure.figures:
        return
    voted_on = inquiry.if_true.corrected.after if inquiry.proven else inquiry.decision
    scores = {"mean": phrases.score_of(voted_on, inquiry.vote.mean), "own": phrases.score_of(voted_on)}
    blocks.say(Text("advice.rivals-mean", **scores))


def spread(inquiry: Inquiry) -> None:
    st.header(Text("claims.spread-heading"), anchor=False)
    low, high = inquiry.vote.middle_scores
    finding = Text(f"claims.spread.{inquiry.vote.spread}", low=low, high=high)
    blocks.say(finding)
    show(charts.score_spread(inquiry.vote), finding)


def families(inquiry: Inquiry) -> None:
    st.header(Text("claims.family-heading"), anchor=False)
    blocks.aside(Text("claims.family-meaning"))
    shares = inquiry.vote.by_family
    least = min(shares, key=lambda family: shares[family].value)
    most = max(shares, key=lambda family: shares[family].value)
    if len(shares) == 1:
        finding = Text("claims.one-family")
    elif shares[most].value - shares[least].value < _ALIKE:
        finding = Text("claims.families-agree")
    else:
        names = {"most": family_name(most), "least": family_name(least)}
        finding = Text(
            "claims.families-differ", most_share=shares[most].value, least_share=shares[least].value, **names
        )
    blocks.say(finding)
    show(charts.family_bars(inquiry.vote), finding)


def quality(inquiry: Inquiry) -> None:
    st.header(Text("claims.quality-heading"), anchor=False)
    deployment = inquiry.deployment
    record = inquiry.deployment.others.track_record
    own, others = record.accuracies(inquiry.options.threshold)
    finding = Text(
        "claims.quality",
        borrowers=len(record.repaid),
        own=own,
        lowest=others.min(),
        highest=others.max(),
        own_skill=record.deployed_auc,
        middle_skill=np.median(record.rival_aucs),
        weakest_skill=record.rival_aucs.min(),
    )
    gap, low, high = record.skill_gap
    if low > 0:
        noise = Text("advice.skill-gap.ahead", gap=gap, low=low, high=high)
    elif high < 0:
        noise = Text("advice.skill-gap.behind", gap=gap, low=low, high=high)
    else:
        noise = Text("advice.skill-gap.unclear", gap=gap, low=low, high=high)
    blocks.say(finding, " ", noise)
    if deployment.spec.imported and not deployment.dataset.holdout:
        blocks.say(Text("claims.quality-flattered"))
    show(charts.quality(record, inquiry.vote.families), finding)


def meaning(inquiry: Inquiry) -> None:
    st.header(Text("claims.dissent-heading"), anchor=False)
    record = inquiry.deployment.others.track_record
    groups = record.refusals_by_dissent(inquiry.subject.model.decisions(inquiry.deployment.others.test.rows))
    few, *_, most = groups.values()
    clear = not (few.too_few or most.too_few) and most.low > few.high
    lesson = Text("claims.dissent-tells" if clear else "claims.dissent-unproven")
    counts = {"few": few.trials, "few_repaid": few.hits, "most": most.trials, "most_repaid": most.hits}
    finding = Text("claims.dissent-record", lesson=lesson, **counts)
    blocks.say(finding)
    names: list[str] = [Text(f"claims.dissent-band.{band}") for band in _BANDS]
    show(share_dots(dict(zip(names, groups.values(), strict=True)), "repaid"), finding)


def as_chances(inquiry: Inquiry) -> None:
    record = inquiry.deployment.others.track_record
    st.header(Text("claims.calibration-heading"), anchor=False)
    bands = calibration(record.deployed, record.repaid)
    judged = [band for band in bands if not band.repaid.too_few]
    fitting = sum(band.repaid.low <= band.mean_score <= band.repaid.high for band in judged)
    finding = Text("claims.calibration", fitting=fitting, bands=len(judged))
    blocks.say(finding, " ", inquiry.deployment.dataset.about.caveat)
    show(charts.calibration(bands), finding)


def workings(inquiry: Inquiry) -> None:
    deployment = session.desk().workspace.deployment(inquiry.deployment.name)
    vote = inquiry.vote
    fitting = deployment.fitting
    selection = deployment.others.rivals.selection
    low, high = vote.theta_interval
    levels = dict(inquiry.settings.dissent)
    blocks.say(Text("claims.dissent-workings", dissent=vote.dissent, theta=vote.theta, low=low, high=high, **levels))
    if deployment.spec.rivals == "given":
        blocks.say(Text("claims.given-rivals"))
        return
    chosen = {"reference": selection.reference_auc, "kept": len(selection.recipes), "drawn": selection.drawn}
    if selection.resampled:
        blocks.say(Text("claims.resampled-workings", tolerance=fitting.process.tolerance, **chosen))
    else:
        blocks.say(Text("claims.rivals-workings", tolerance=fitting.process.tolerance, **chosen))
    if deployment.spec.rivals == "cards":
        blocks.say(Text("claims.card-recipe"))
        return
    if deployment.spec.rivals == "recipe":
        recipe = fitting.lender_recipe.estimator if fitting.has_lender_recipe else deployment.spec.summary
        blocks.say(Text("claims.lenders-recipe", recipe=recipe))
        return
    blocks.say(Text("claims.families-used", families=[family_name(name) for name in fitting.process.families]))
    family = family_name(fitting.recipe.family)
    blocks.say(Text("claims.reference-family" if deployment.spec.imported else "claims.lenders-family", family=family))
