"""The loop: one question at a time, and what the answers have done so far."""

import math
from collections.abc import Callable
from typing import get_args

import streamlit as st

from contest_core.desk import Desk
from contest_core.drawing.charts.decision import reason_bars
from contest_core.drawing.charts.fairness import accuracy_line, gap_lines
from contest_core.explainers.reasons import Reason
from contest_core.fairness import groups as grouping
from contest_core.fairness.gaps import GAPS
from contest_core.judging.verdict import phrases
from contest_core.oversight.fairness import reviews
from contest_core.oversight.fairness.course import Course, Question
from contest_core.oversight.fairness.record import Answer, FairnessReview, Kind
from contest_core.ui import blocks
from contest_core.ui.blocks import show
from contest_core.ui.inputs import attempt, show_refusal
from contest_core.ui.officer.fairness.choice import why_referred
from contest_core.ui.officer.fairness.overview import headings, points, width
from contest_core.wording import Text

_FIELDS = 7


def question(desk: Desk, course: Course) -> None:
    """A click answers the question that was on the screen, which its callback holds."""
    show_refusal("round", Text("fairness.answer-not-saved"))
    if (asked := course.question) is None:
        blocks.banner("info", Text("fairness.pool-answered"), Text("fairness.result-is-next"))
        return
    st.header(Text("fairness.round-number", number=len(course.review.answered) + 1), anchor=False)
    _case(course, asked)
    _explanation(course, asked)
    turn = f"{course.review.number} {course.review.version}"

    def button(label: str, given: Answer, deciding: Callable[[], list[str]] = list) -> None:
        key = f"{given} {turn}"
        st.button(label, key, on_click=lambda: attempt("round", reviews.answer, desk, course, given, deciding()))

    blocks.say(blocks.tag("strong", Text("fairness.question")))
    with st.container(horizontal=True):
        button(Text("fairness.answer.wrong"), "wrong")
        button(Text("fairness.answer.biased"), "biased")
        button(Text("fairness.answer.right"), "right")
        button(Text("fairness.answer.skip"), "skipped")
    with st.expander(Text("fairness.answer.other-fields")):
        blocks.aside(Text("fairness.what-marking-does"))
        schema = course.deployment.schema
        key = f"deciding {turn}"
        st.multiselect(
            Text("fairness.deciding-fields"),
            course.deployment.fields,
            format_func=lambda n: schema[n].label,
            key=key,
            persist_state="session",
        )
        button(Text("fairness.teach"), "other_fields", lambda: st.session_state[key])


def _case(course: Course, asked: Question) -> None:
    if asked.repaid is None:
        why = why_referred(course.referred[asked.reference].reason)
        about = Text("fairness.about-case", reference=asked.reference, why=why)
        known = Text("fairness.outcome-unknown")
    else:
        about = Text("fairness.nearest-threshold")
        known = Text("fairness.was-repaid" if asked.repaid else "fairness.was-not-repaid")
    blocks.banner("approved" if asked.decision.approved else "refused", phrases.decided(asked.decision), about, known)


def _explanation(course: Course, asked: Question) -> None:
    schema = course.deployment.schema
    protected = [group.field for group in course.review.groups]
    values = schema.decode(asked.point)
    if asked.biased_by:
        how = phrases.values(schema, {name: values[name] for name in asked.biased_by})
        finding = Text("fairness.looks-biased", entries=how)
    elif any(name in asked.effects for name in protected):
        finding = Text("fairness.looks-unbiased")
    else:
        finding = Text("fairness.only-proxies")
    blocks.say(blocks.tag("strong", finding))
    reasons = [Reason(name, values[name], asked.effects[name]) for name in asked.ranked(protected)[:_FIELDS]]
    show(reason_bars(schema, reasons, digits=3), finding)
    with st.expander(Text("fairness.whole-record")):
        effects = {name: Text("fairness.effect", effect=effect) for name, effect in asked.effects.items()}
        unused = Text("fairness.not-used")
        rows = [
            (field.label, field.show(values[field.name]), effects.get(field.name, unused)) for field in schema.fields
        ]
        blocks.table(headings("entry", "value", "effect"), rows)


def last_round(desk: Desk, review: FairnessReview) -> None:
    if review.answered and review.rounds[-1].answer != "skipped":
        (before, after) = review.course[-2:]
        kind = review.answered[-1].kind
        figures = Text(
            "fairness.round-figures",
            width_before=width(before),
            width_after=width(after),
            accuracy_before=before.accuracy,
            accuracy_after=after.accuracy,
        )
        if review.widened[-1] and kind != "none_due":
            blocks.banner("maybe", Text(f"fairness.gaps-grew.{kind}"), figures, Text("fairness.round-is-noisy"))
        else:
            blocks.banner("info", Text("fairness.round-saved", number=len(review.answered)), figures)
    if review.rounds:
        key = f"undo {review.number} {review.version}"
        undo = ("round", reviews.undo, desk, review)
        st.button(Text("fairness.undo"), key, on_click=attempt, args=undo, icon=":material/undo:")


def so_far(course: Course) -> None:
    review = course.review
    if not review.answered:
        return
    first = review.start
    (before, after) = review.course[-2:]
    for key in after.gaps:
        st.header(blocks.plain(grouping.title(key, review.groups, course.deployment.schema)), anchor=False)
        rows = []
        for name in GAPS:
            gaps = [points(measures.gaps[key][name]) for measures in (first, before, after)]
            rows.append((Text(f"fairness.gap.{name}"), *gaps))
        blocks.table(headings("gap-in-points", "at-start", "before-last", "now"), rows)
        if any(gap is not None for gap in after.gaps[key].values()):
            finding = Text("fairness.width-course", first=width(first), last=width(after))
            show(gap_lines(review.course, key), finding, key=f"course {key}")
    finding = Text("fairness.accuracy-course", first=first.accuracy, last=after.accuracy)
    blocks.say(finding)
    show(accuracy_line(review.course), finding)
    _tally(review)


def _tally(review: FairnessReview) -> None:
    st.header(Text("fairness.tally"), anchor=False)

    def count(kind: Kind, deprived: bool) -> Text:
        share = review.tally(kind, deprived)
        return Text("fairness.tally-count", hits=share.hits, trials=share.trials)

    if not math.isnan(review.start.width):
        rows = [(Text(f"fairness.round-kind.{kind}"), count(kind, True), count(kind, False)) for kind in get_args(Kind)]
        blocks.table(headings("gaps-grew", "deprived", "others"), rows)
        blocks.aside(Text("fairness.growth-by-chance"))
    titles = Text("fairness.harsher"), Text("fairness.kinder")
    answers = zip(titles, review.against_the_record(True), review.against_the_record(False), strict=True)
    blocks.table(headings("answers", "deprived", "others"), answers)
