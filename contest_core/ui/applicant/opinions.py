"""The rivals' vote on one person, and why it deserves a hearing."""

import numpy as np
import streamlit as st

from contest_core.evidence.track_record import calibration
from contest_core.inquiry.inquiry import Inquiry
from contest_core.models.process import FAMILY_NAMES
from contest_core.ui import blocks
from contest_core.ui.charts import rivals as charts
from contest_core.ui.charts.base import show
from contest_core.ui.charts.counts import share_dots
from contest_core.verdict import grounds, phrases

_RIVALS = (
    "The lender's model is one of many that the same training could have produced. We trained those rivals, and asked "
    "each about you."
)
_STAND_INS = (
    "How the lender trained its model is not fully known. So we trained other models on the same past loans, as "
    "stand-ins for its rivals, and asked each about you."
)
_SPREADS = {
    "agreed": "Nearly all are on the same side of the threshold.",
    "bunched": "They agree that you are a borderline case, and tiny differences tip them either way.",
    "wide": "They really disagree about you: the data do not settle your case.",
}


def vote(inquiry: Inquiry) -> None:
    words = grounds.vote_in_words(inquiry.vote)
    theirs = grounds.corrected_vote(inquiry.claimed.vote) if inquiry.claimed.moves else ""
    if inquiry.memorised:
        blocks.banner("info", words, phrases.MEMORISED)
    elif inquiry.mismatch:
        blocks.banner("info", words, phrases.NOT_THE_MODELS)
    elif inquiry.vote.unlike:
        blocks.banner("info", words, phrases.UNLIKE, inquiry.vote.unlike)
    elif inquiry.approved:
        blocks.banner("approved", words, "You were approved, so this only shows how firm that is.")
    elif (finding := inquiry.vote_finding()) and finding.conditional:
        blocks.banner("maybe", f"On the lender's record, {words}", finding.summary, finding.assumption)
    elif finding and finding.falls:
        blocks.banner("maybe", f"On the record that you call wrong, {words}", finding.assumption)
    elif finding:
        detail = "This is a ground to overturn the decision: a good chance that it is wrong, though not a proof."
        blocks.banner("yes", words, detail, finding.assumption, phrases.shared(finding, approved=False))
    elif inquiry.close_call:
        blocks.banner("maybe", f"A close call. {words}", inquiry.close_call.removeprefix(words), theirs)
    else:
        blocks.banner("no", words, "That is no ground against the decision.", theirs)
    blocks.say(_STAND_INS if inquiry.vote.stand_ins or inquiry.vote.unlike else _RIVALS)
    show(charts.ballot(inquiry.vote), words)


def spread(inquiry: Inquiry) -> None:
    st.header("How far apart are their scores?", anchor=False)
    low, high = inquiry.vote.middle_scores
    finding = f"Most score you between {low:.2f} and {high:.2f}. {_SPREADS[inquiry.vote.spread]}"
    blocks.say(finding)
    show(charts.score_spread(inquiry.vote), finding)
    st.header("Does the kind of model matter?", anchor=False)
    blocks.aside("Each kind is another way of learning from past loans.")
    shares = inquiry.vote.by_family
    least, *_, most = sorted([*shares, *shares], key=lambda family: shares[family].value)
    if len(shares) == 1:
        finding = "All rivals are of the same kind here."
    elif shares[most].value - shares[least].value < 0.15:
        finding = "Not much: every kind votes about the same way."
    else:
        finding = (
            f"Yes. {FAMILY_NAMES[most]}: {shares[most].value:.0%} approve. {FAMILY_NAMES[least]}: "
            f"{shares[least].value:.0%} approve."
        )
    blocks.say(finding)
    show(charts.family_bars(inquiry.vote), finding)


def quality(inquiry: Inquiry) -> None:
    st.header("Are they really as good?", anchor=False)
    deployment, record = inquiry.deployment, inquiry.deployment.track_record
    own, others = record.accuracies(inquiry.options.threshold)
    finding = (
        f"On {len(record.repaid):,} borrowers whom no rival had seen, the lender's model decides {own:.1%} rightly, "
        f"and the rivals {others.min():.1%} to {others.max():.1%}. Its skill at ranking them, where guessing is 0.5 "
        f"and perfect is 1, is {record.deployed_auc:.2f}. The middle rival's is {np.median(record.rival_aucs):.2f}, "
        f"and the weakest one's {record.rival_aucs.min():.2f}."
    )
    close = int((record.rival_aucs >= record.deployed_auc - record.auc_margin).sum())
    noise = (
        f"A test of this size can be off by {record.auc_margin:.2f}, and {close} of {len(others)} rivals are that "
        "close or better."
    )
    seen = " The lender's model may have learned from these borrowers, which would flatter it."
    blocks.say(finding, " ", noise, seen if deployment.spec.imported and not deployment.dataset.holdout else "")
    show(charts.quality(record, inquiry.vote.families), finding)


def meaning(inquiry: Inquiry) -> None:
    st.header("Does their disagreement mean anything?", anchor=False)
    record = inquiry.deployment.track_record
    groups = record.repaid_by_dissent(inquiry.options.threshold)
    few, *_, most = groups.values()
    clear = not (few.too_few or most.too_few) and most.low > few.high
    finding = (
        f"We know how some past borrowers whom this model refuses really did. Where almost no rival approved, {few} "
        f"repaid. Where most approved, {most} did. "
        + (
            "So disagreement does point to mistakes here."
            if clear
            else "These groups are too small or too alike to prove that disagreement points to mistakes."
        )
    )
    blocks.say(finding)
    show(share_dots({f"{name.capitalize()} approve": share for name, share in groups.items()}, "repaid"), finding)
    st.header("Can the score be read as a chance?", anchor=False)
    bands = calibration(record.deployed, record.repaid)
    judged = [band for band in bands if not band.repaid.too_few]
    fitting = sum(band.repaid.low <= band.mean_score <= band.repaid.high for band in judged)
    finding = (
        f"In {fitting} of {len(judged)} score bands, the share of past borrowers who repaid fits the average score."
    )
    blocks.say(finding, " ", inquiry.deployment.dataset.about.caveat)
    show(charts.calibration(bands), finding)


def workings(inquiry: Inquiry) -> None:
    deployment, vote, levels = inquiry.deployment, inquiry.vote, inquiry.settings.dissent
    selection, (low, high) = deployment.rivals.selection, vote.theta_interval
    with blocks.workings("rivals"):
        blocks.say(
            f"Dissent, the share of rivals that decide otherwise, is {vote.dissent}. It is a ground when the lower "
            f"end of that 95% interval passes {levels.overturn:.0%}, and a close call from {levels.close_call:.0%}. "
            f"These two levels are the lender's settings. The minority share θ is {vote.theta:.1%} ({low:.1%} to "
            f"{high:.1%}): a lower bound on the chance that a model from this process decides you wrongly (Theorem 4). "
            "Skill is AUC."
        )
        blocks.say(
            f"Rivals are independent draws from the process below. A draw is kept if its AUC on one fixed fifth of the "
            f"training rows is at most {deployment.process.tolerance} under the reference's "
            f"({selection.reference_auc:.3f}), and is then fitted to all of them. {len(selection.recipes)} of "
            f"{selection.drawn} draws were kept. Test rows chose nothing."
        )
        if deployment.spec.rivals == "recipe":
            recipe = deployment.lender_recipe.estimator if deployment.has_lender_recipe else deployment.spec.summary
            blocks.say(f"The process is the lender's own recipe, with a random seed: {recipe}")
            return
        rows = [
            (
                FAMILY_NAMES[family],
                "; ".join([*(f"{name} {value}" for name, value in settings.items()), "a random seed"]),
            )
            for family, settings in deployment.process.families.items()
        ]
        first = "The draw that the others must match" if deployment.spec.imported else "The lender's"
        own = "; ".join(f"{name} {value}" for name, value in deployment.recipe.settings.items())
        blocks.table(
            ["Kind of model", "Settings"],
            [*rows, (f"{first}: {FAMILY_NAMES[deployment.recipe.family].lower()}", own)],
        )
