from typing import get_args

from contest_core.judging.verdict.ladder import GroundName
from contest_core.ui import blocks, session
from contest_core.ui.applicant import steps
from contest_core.ui.workshop import frame
from contest_core.ui.workshop import real_mistakes as panels
from contest_core.wording import Text
from contest_core.workshop.lessons.real_mistakes import ERROR_RATE, refusals, tally
from contest_core.workshop.lessons.simulated_lender import APPLICANTS, BORROWERS, simulated_lender

frame.heading("lesson-3", Text("lessons.mistakes.story", borrowers=BORROWERS, applicants=APPLICANTS))
lender = simulated_lender(session.workspace())
lender.panels.train_in_background()
titles = {name: Text(f"verdict.ground.{name}") for name in get_args(GroundName)}
answers = dict(sorted(titles.items(), key=lambda entry: entry[1]))
prediction = frame.predict("lesson-3", Text("lessons.mistakes.question"), answers)
if steps.trained(lender, "rivals", "retrained"):
    with blocks.progress(Text("lessons.mistakes.assessing")) as report:
        assessed = refusals(lender, report)
    found = tally(assessed, ERROR_RATE, "everything")
    shares = {ground: found.by_ground[ground] for ground in (*found.best, prediction.guess)}
    lines = [Text("lessons.mistakes.wrong-in", ground=answers[name], share=share) for name, share in shares.items()]
    prediction.reveal(found.best, *lines)
    panels.grounds(assessed)
    panels.on_real_loans()
    panels.theorem_4(lender)
    panels.theorem_6(lender)
    frame.close("lesson-3", Text("lessons.mistakes.discuss"))
