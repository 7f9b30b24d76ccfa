"""The candidate beside the active model, and the way to a stored version."""

import streamlit as st

from contest_core.desk import Desk
from contest_core.drawing.charts.fairness import gap_dots
from contest_core.fairness.gaps import GAPS
from contest_core.models.training import Progress
from contest_core.oversight.fairness import candidates
from contest_core.oversight.fairness.candidates import Contrast
from contest_core.oversight.fairness.course import Course
from contest_core.ui import blocks, files, jobs
from contest_core.ui.blocks import show
from contest_core.ui.officer.fairness.overview import in_words
from contest_core.ui.officer.model_list import activation
from contest_core.wording import Text
from contest_core.workspace.jobs import Job


def comparison(contrast: Contrast) -> None:
    before = contrast.before
    after = contrast.after
    changed = contrast.changed
    judged = sum(round_.repaid is None for round_ in contrast.course.review.answered)
    people = after.right.trials
    model = contrast.against.name
    blocks.banner(
        "info",
        Text("fairness.candidate-differs", changed=len(changed), people=people, model=model),
        Text("fairness.both-right", active=before.right, candidate=after.right),
        Text("fairness.candidate-learns-more"),
        Text("fairness.rows-from-disputes", rows=judged) if judged else "",
    )
    for key, old in before.comparisons.items():
        new = after.comparisons[key]
        st.header(blocks.plain(old.title), anchor=False)
        sides = []
        for side in ("deprived", "favoured"):
            people, gain, loss = contrast.changes(key, deprived=side == "deprived")
            sides.append(Text(f"fairness.changes.{side}", people=people, gain=gain, loss=loss))
        finding = Text("common.sentences", parts=sides)
        blocks.say(finding)
        if any(gap.interval for gap in old.gaps.values()):
            show(gap_dots({model: old.gaps, Text("fairness.candidate"): new.gaps}), finding, key=f"contrast {key}")
        rows = [(Text(f"fairness.gap.{name}"), in_words(old.gaps[name]), in_words(new.gaps[name])) for name in GAPS]
        blocks.table([Text("fairness.column.gap-in-points"), model, Text("fairness.candidate")], rows, even=True)
    blocks.aside(Text("fairness.watched-test-rows"))
    files.download(Text("fairness.download-changes"), "changed.csv", lambda _: contrast.as_csv())


def version(desk: Desk, course: Course) -> None:
    st.header(Text("fairness.put-to-use"), anchor=False)
    if not (name := course.review.candidate):
        blocks.say(Text("fairness.what-saving-does"))

        def keep(report: Progress) -> list[str]:
            """The page shows this only once the review is past that candidate."""
            return [
                Text("fairness.candidate-saved", model=candidates.keep(desk, course, report)),
                Text("fairness.candidate-outdated", round=len(course.review.answered)),
            ]

        job = Job(f"review {course.review.number}", Text("fairness.training-rivals"))
        jobs.offer(desk, jobs.MODELS, job, Text("fairness.save"), keep, failed=Text("fairness.nothing-saved"))
    elif name == desk.workspace.active:
        blocks.banner("yes", Text("fairness.candidate-active", model=name))
    else:
        blocks.banner("yes", Text("fairness.candidate-saved", model=name), Text("fairness.admin-activates"))
        if desk.actor.role == "admin":
            activation(desk, name)
