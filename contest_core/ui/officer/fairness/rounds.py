"""The loop: one question at a time, and what the answers have done so far."""

import math
from collections.abc import Callable

import streamlit as st

from contest_core.desk import Desk
from contest_core.explainers.reasons import Reason
from contest_core.fairness import groups as grouping
from contest_core.fairness.gaps import GAPS
from contest_core.oversight.fairness import reviews
from contest_core.oversight.fairness.course import Course, Question
from contest_core.oversight.fairness.record import Answer, FairnessReview, Kind
from contest_core.oversight.fairness.referrals import REASONS
from contest_core.ui import blocks
from contest_core.ui.charts.base import show
from contest_core.ui.charts.decision import reason_bars
from contest_core.ui.charts.fairness import accuracy_line, gap_lines
from contest_core.ui.inputs import attempt, show_refusal
from contest_core.ui.officer.fairness.overview import points, width
from contest_core.verdict import phrases

_FIELDS = 7
_KINDS: dict[Kind, str] = {"made": "You corrected", "left_out": "You left a correction out", "none_due": "None was due"}


def question(desk: Desk, course: Course) -> None:
    """A click answers the question that was on the screen, which its callback holds."""
    show_refusal("round", "That was not saved.")
    if (asked := course.question) is None:
        blocks.banner("info", "Every row of the pool has been answered.", "The result is in the next tab.")
        return
    st.header(f"Round {len(course.review.answered) + 1}", anchor=False)
    _case(course, asked)
    _explanation(course, asked)
    turn = f"{course.review.number} {course.review.version}"

    def button(label: str, given: Answer, deciding: Callable[[], list[str]] = list) -> None:
        st.button(
            label,
            key=f"{given} {turn}",
            on_click=lambda: attempt("round", reviews.answer, desk, course, given, deciding()),
        )

    blocks.say(blocks.tag("strong", "Is the model's decision right?"))
    with st.container(horizontal=True):
        button("Wrong", "wrong")
        button("Right, for a biased reason", "biased")
        button("Right", "right")
        button("Skip", "skipped")
    with st.expander("Right, but other fields should decide"):
        blocks.aside("The model then learns from made-up people who share the marked fields, and differ in the rest.")
        schema, key = course.deployment.schema, f"deciding {turn}"
        st.multiselect(
            "Fields that should decide", course.deployment.fields, format_func=lambda n: schema[n].label, key=key
        )
        button("Teach this", "other_fields", lambda: st.session_state[key])


def _case(course: Course, asked: Question) -> None:
    if asked.repaid is None:
        about = f"This is case {asked.reference}. {REASONS[course.referred[asked.reference].reason]}."
        known = "Nobody knows whether it would be repaid. Your answer is a judgement, so skip it if unsure."
    else:
        about = "Of the past borrowers that this model has not seen, this one is nearest the threshold."
        known = f"The history says that the loan was {'repaid' if asked.repaid else 'not repaid'}."
    blocks.banner("approved" if asked.decision.approved else "refused", phrases.decided(asked.decision), about, known)


def _explanation(course: Course, asked: Question) -> None:
    schema, protected = course.deployment.schema, [group.field for group in course.review.groups]
    values = schema.decode(asked.point)
    ranked = sorted(asked.effects, key=lambda name: (name not in protected, -abs(asked.effects[name])))
    if asked.biased_by:
        how = phrases.values(schema, {name: values[name] for name in asked.biased_by})
        finding = f"This looks biased: {how} pushes the deprived group down, or the others up."
    elif any(name in asked.effects for name in protected):
        finding = "No protected field pushes the deprived group down here, or the others up."
    else:
        finding = (
            "The model is not shown the protected fields, so only their proxies can be biased. Mark other fields below."
        )
    blocks.say(blocks.tag("strong", finding))
    show(reason_bars(schema, [Reason(n, values[n], asked.effects[n]) for n in ranked[:_FIELDS]], digits=3), finding)
    with st.expander("The whole record, with each SHAP value"):
        rows = [
            (
                field.label,
                field.show(values[field.name]),
                f"{asked.effects[field.name]:+.3f}" if field.name in asked.effects else "not used",
            )
            for field in schema.fields
        ]
        blocks.table(["Entry", "Value", "Moves the score by"], rows)


def last_round(desk: Desk, review: FairnessReview) -> None:
    if review.answered and review.rounds[-1].answer != "skipped":
        (before, after), kind = review.course[-2:], review.answered[-1].kind
        figures = (
            f"Mean size of the gaps: {width(before)} → {width(after)}. "
            f"Accuracy: {before.accuracy:.1%} → {after.accuracy:.1%}."
        )
        if review.widened[-1] and kind != "none_due":
            cause = "your correction" if kind == "made" else "you left a correction out"
            blocks.banner("maybe", f"The gaps grew after {cause}.", figures, "One round is noisy. Watch the tally.")
        else:
            blocks.banner("info", f"Round {len(review.answered)} is saved.", figures)
    if review.rounds:
        key = f"undo {review.number} {review.version}"
        st.button(
            "Undo the last answer",
            key,
            on_click=attempt,
            args=("round", reviews.undo, desk, review),
            icon=":material/undo:",
        )


def so_far(course: Course) -> None:
    review = course.review
    if not review.answered:
        return
    first, (before, after) = review.start, review.course[-2:]
    for key in after.gaps:
        st.header(blocks.plain(grouping.title(key, review.groups, course.deployment.schema)), anchor=False)
        rows = [
            (meaning.title, *(points(m.gaps[key][name]) for m in (first, before, after)))
            for name, meaning in GAPS.items()
        ]
        blocks.table(["Gap, in points", "At the start", "Before the last round", "Now"], rows)
        if any(gap is not None for gap in after.gaps[key].values()):
            finding = f"The mean size of all gaps went from {width(first)} to {width(after)}."
            show(gap_lines(review.course, key), finding, key=f"course {key}")
    blocks.say(finding := f"Accuracy went from {first.accuracy:.1%} to {after.accuracy:.1%}.")
    show(accuracy_line(review.course), finding)
    _tally(review)


def _tally(review: FairnessReview) -> None:
    st.header("Your tally", anchor=False)
    rows = [
        (title, *(f"{share.hits} of {share.trials}" for share in (review.tally(kind, side) for side in (True, False))))
        for kind, title in _KINDS.items()
    ]
    if not math.isnan(review.start.width):
        blocks.table(["Rounds after which the gaps grew", "About the deprived", "About the others"], rows)
        blocks.aside("Every refit moves the gaps a little. The last line shows how often they grow by chance.")
    (harsh, kind), (other_harsh, other_kind) = (review.against_the_record(side) for side in (True, False))
    rows = [
        ("Harsher than the outcome", str(harsh), str(other_harsh)),
        ("Kinder than the outcome", str(kind), str(other_kind)),
    ]
    blocks.table(["Your answers", "About the deprived", "About the others"], rows)
