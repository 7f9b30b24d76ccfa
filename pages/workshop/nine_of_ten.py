from contest_core.ui.workshop import frame
from contest_core.ui.workshop import nine_of_ten as panels
from contest_core.workshop.lessons.nine_of_ten import GridRule, chance_of_at_least

rule = GridRule()
seen = rule.precision
frame.heading(
    "lesson-4",
    "An anchor is a rule that sums up a model: with high debt and many missed payments, it flags the borrower. We test "
    f"it on {rule.coverage.trials} made-up queries. It covers {seen.trials}, and the model agrees on {seen.hits}.",
)
answers = {"About 1 time in 100": 0.01, "About 1 time in 10": 0.1, "More than 1 time in 3": 1 / 3}
question = "Suppose that the rule is truly right only 80% of the time. How often would it pass a test this well?"
guess = frame.predict("lesson-4", question, list(answers))
chance = chance_of_at_least(seen, 0.8)
frame.reveal(
    guess,
    [min(answers, key=lambda answer: abs(answers[answer] - chance))],
    f"The chance is {chance:.10f}. With 95% confidence, {seen.hits} of {seen.trials} shows only that the precision is "
    f"at least {rule.bound():.0%}.",
)
panels.confidence(panels.grid())
frame.close("lesson-4", "A tool tries 50 rules, and reports the one that scored best. What does that do to its figure?")
