"""The candidate beside the active model, and the way to a stored version."""

import streamlit as st

from contest_core.desk import Desk
from contest_core.fairness.gaps import GAPS
from contest_core.models.training import Progress
from contest_core.oversight.fairness import candidates
from contest_core.oversight.fairness.candidates import Contrast
from contest_core.oversight.fairness.course import Course
from contest_core.ui import blocks, files, jobs
from contest_core.ui.charts.base import show
from contest_core.ui.charts.fairness import gap_dots
from contest_core.ui.officer.fairness.overview import in_words
from contest_core.ui.officer.model_list import activation
from contest_core.workspace.jobs import Job


def comparison(contrast: Contrast) -> None:
    before, after, changed = contrast.before, contrast.after, contrast.changed
    judged = sum(round_.repaid is None for round_ in contrast.course.review.answered)
    blocks.banner(
        "info",
        f"The candidate decides {len(changed):,} of {after.right.trials:,} test borrowers otherwise than model "
        f"“{contrast.against.name}”.",
        f"That model is right about {before.right}, and the candidate about {after.right}.",
        "It also learns from the rows that you were not asked about, so it differs from the last round's model.",
        f"Rows from disputes, whose label is an officer's judgement: {judged}." if judged else "",
    )
    for key, old in before.comparisons.items():
        new = after.comparisons[key]
        st.header(blocks.plain(old.title), anchor=False)
        (inside, gain, loss), (others, other_gain, other_loss) = (contrast.changes(key, side) for side in (True, False))
        finding = (
            f"Of {inside:,} in this group, {gain} gain a loan and {loss} lose one. "
            f"Of {others:,} others, {other_gain} gain and {other_loss} lose."
        )
        blocks.say(finding)
        if any(gap.interval for gap in old.gaps.values()):
            show(gap_dots({contrast.against.name: old.gaps, "Candidate": new.gaps}), finding, key=f"contrast {key}")
        rows = [(meaning.title, in_words(old.gaps[name]), in_words(new.gaps[name])) for name, meaning in GAPS.items()]
        blocks.table(["Gap, in points", contrast.against.name, "Candidate"], rows, even=True)
    blocks.aside(
        "You watched these test rows during the review, so the candidate's gaps may look better than they are."
    )
    files.download("Whose decision changes (CSV)", "changed.csv", lambda _: contrast.as_csv())


def version(desk: Desk, course: Course) -> None:
    st.header("Put it to use", anchor=False)
    if not (name := course.review.candidate):
        blocks.say("Saving makes a model version and trains its rivals. The active model stays as it is.")

        def keep(report: Progress) -> tuple[()]:
            candidates.keep(desk, course, report)
            return ()

        job = Job(f"review {course.review.number}", "Training the candidate's rivals")
        jobs.offer(desk, jobs.MODELS, job, "Save as a model version", keep, failed="Nothing was saved.")
    elif name == desk.workspace.active:
        blocks.banner("yes", f"The candidate is the active model, {name}.")
    else:
        blocks.banner("yes", f"The candidate is saved as model {name}.", "Only an admin can activate it.")
        if desk.actor.role == "admin":
            activation(desk, name)
