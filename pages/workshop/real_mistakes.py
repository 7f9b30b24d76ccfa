from contest_core.ui import blocks, session
from contest_core.ui.applicant import steps
from contest_core.ui.workshop import frame
from contest_core.ui.workshop import real_mistakes as panels
from contest_core.verdict import phrases
from contest_core.workshop.lessons.real_mistakes import ERROR_RATE, refusals, tally
from contest_core.workshop.lessons.simulated_lender import APPLICANTS, BORROWERS, simulated_lender

frame.heading(
    "lesson-3",
    f"A simulated lender learns from {BORROWERS} loans, and decides {APPLICANTS:,} applications. We know each person's "
    "true chance. Some records hold a wrong entry, and the model is never told who has a guarantor.",
)
lender = simulated_lender(session.workspace())
lender.train_in_background()
question = "Every refused person tries every ground. Which one most often points at a real mistake?"
guess = frame.predict("lesson-3", question, sorted(phrases.GROUNDS.values()))
if steps.trained(lender, "rivals", "retrained"):
    with blocks.progress("Assessing the refusals") as report:
        assessed = refusals(lender, report)
    found = tally(assessed, ERROR_RATE, "everything")
    frame.reveal(
        guess,
        found.best,
        *(f"{name}: truly wrong in {found.by_ground[name]}." for name in dict.fromkeys([*found.best, guess])),
    )
    panels.grounds(assessed)
    panels.theorem_4(lender)
    panels.theorem_6(lender)
    frame.close("lesson-3", "One ground is found by most refused people. Why does that make it nearly worthless?")
