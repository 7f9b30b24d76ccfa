from contest_core.ui.workshop import frame
from contest_core.ui.workshop import nine_of_ten as panels
from contest_core.wording import Text
from contest_core.workshop.lessons.nine_of_ten import GridRule, chance_of_at_least

rule = GridRule()
seen = rule.precision
frame.heading(
    "lesson-4", Text("lessons.grid.story", queries=rule.coverage.trials, covered=seen.trials, agreed=seen.hits)
)
chances = {"rarely": 0.01, "sometimes": 0.1, "often": 1 / 3}
answers = {name: Text(f"lessons.grid.answer.{name}") for name in ("rarely", "sometimes", "often")}
prediction = frame.predict("lesson-4", Text("lessons.grid.question"), answers)
chance = chance_of_at_least(seen, 0.8)
prediction.reveal(
    [min(chances, key=lambda name: abs(chances[name] - chance))],
    Text("lessons.grid.moral", chance=chance, hits=seen.hits, trials=seen.trials, bound=rule.bound()),
)
panels.confidence(panels.grid())
frame.close("lesson-4", Text("lessons.grid.discuss"))
