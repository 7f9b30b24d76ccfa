"""Evidence that the model never saw: the measured kind, and the judged kind."""

from functools import partial

import streamlit as st

from contest_core.evidence.overruling import NEEDED_SHARE, break_even_ratio
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.journey import Journey
from contest_core.inquiry.request import MAX_TEXT
from contest_core.ui import blocks
from contest_core.ui.applicant import steps
from contest_core.ui.charts.base import show
from contest_core.ui.charts.decision import evidence_shift
from contest_core.ui.inputs import as_text, bound, value_input
from contest_core.verdict import grounds, phrases


def measured(journey: Journey, inquiry: Inquiry) -> None:
    st.header("Facts that can be measured", anchor=False)
    if not inquiry.deployment.spec.evidence:
        blocks.say("The lender's history holds nothing that this model was not shown and that you could offer.")
        return
    blocks.say(
        "The lender knows these facts about past borrowers, but its model was not shown them. Give yours, and see "
        "if they would have mattered."
    )
    for name in inquiry.deployment.spec.evidence:
        field, text = inquiry.schema[name], as_text(journey.personal.evidence.get(name))
        value_input(field, field.label, f"evidence-{name}", text, partial(journey.offer, name), empty="Not offered")
        if name in inquiry.applicant.values:
            blocks.aside(f"On file, but not shown to the model: {field.show(inquiry.applicant.values[name])}.")
    if (
        not inquiry.claims.evidence
        or not steps.trained(inquiry.deployment, "retrained")
        or not (result := inquiry.measured)
    ):
        return
    words = grounds.measured_in_words(inquiry.schema, result)
    if inquiry.memorised:
        blocks.banner("info", words, phrases.MEMORISED)
    elif inquiry.mismatch:
        blocks.banner("info", "An officer has to weigh this.", phrases.NOT_THE_MODELS)
        return
    elif inquiry.retrained_unlike:
        blocks.banner("info", "An officer has to weigh this.", inquiry.retrained_unlike)
        return
    elif not (finding := inquiry.evidence_finding()):
        blocks.banner("no", "This does not overrule the decision.", grounds.measured_note(inquiry.schema, result))
    elif inquiry.approved:
        blocks.banner("maybe", "This evidence speaks against your approval.", finding.summary)
    elif finding.falls:
        together = grounds.measured_note(inquiry.schema, result)
        blocks.banner("maybe", "Your claims do not overrule the decision together.", together, finding.summary)
    else:
        blocks.banner(
            "yes", "This overrules the decision, if you can prove it.", words, phrases.shared(finding, approved=False)
        )
    show(evidence_shift(result.averaged.tolist(), result.with_evidence.tolist(), inquiry.options.threshold), words)
    if inquiry.claimed.moves and not result.corrected:
        blocks.aside("This is on the lender's record. It holds with your corrections too.")


def judged(journey: Journey, inquiry: Inquiry) -> None:
    st.header("Anything else", anchor=False)
    label = "What else should the lender know? For example, a new job contract."
    bound(
        st.text_area,
        label,
        "other-evidence",
        journey.personal.other_evidence,
        journey.describe_evidence,
        max_chars=MAX_TEXT,
    )
    if inquiry.mismatch:
        return
    basis = inquiry.judged_basis
    blocks.banner(
        "info",
        "An officer has to weigh this. Until then it does not change the verdict.",
        f"How strong must it be? {grounds.break_even_in_words(basis)}",
    )
    if (ratio := break_even_ratio(basis)) and 1.05 < ratio < 9 and not basis.approved:
        blocks.aside(
            f"For example: if 10 in 100 such people who do not repay have it, more than {10 * ratio:.0f} in 100 who "
            "repay must have it."
        )


def workings(inquiry: Inquiry) -> None:
    with blocks.workings("evidence"):
        blocks.say(
            "Measured evidence (Theorem 6): models from the lender's own process are trained with the extra facts. "
            "Each scores you with your values, and with the facts averaged over past borrowers. The evidence overrules "
            f"if at least {NEEDED_SHARE:.0%} of them change the decision, since a single refit is mostly noise."
        )
        blocks.say(
            "Anything else: the number is the likelihood ratio that lifts your score to the threshold, "
            "odds(threshold) / odds(score). It assumes that the score is a true chance of repayment. ",
            inquiry.deployment.dataset.about.caveat,
        )
