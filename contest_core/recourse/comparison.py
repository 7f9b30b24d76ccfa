"""The generators side by side. Cost and the two distances are of the advice that is valid."""

from functools import partial
from typing import Any, Final

from contest_core.models.training import Progress
from contest_core.recourse import measures, seeds
from contest_core.recourse.advising import advise, refused, setting_for, title
from contest_core.recourse.claims import ClaimTest, Study, TestedMethod, share
from contest_core.recourse.generators import GENERATORS
from contest_core.recourse.learning import Kind
from contest_core.recourse.world import World
from contest_core.wording import Text

METHODS = (*GENERATORS, "nearest")
MEASURES: Final = ("validity", "cost", "implausibility", "unfaithfulness", "converged")


def _one_seed(world: World, kind: Kind, seed: int) -> seeds.Figures:
    setting = setting_for(world, kind, seed)
    rows = refused(setting)
    imagined = measures.imagined_repayers(setting)
    figures = {"imagined": {"implausibility": seeds.mean_of(measures.implausibility(setting, imagined))}}
    for name in METHODS:
        found = advise(world, setting, name, rows)
        advice = found.rows[found.valid]
        figures[name] = {
            "validity": seeds.mean_of(found.valid),
            "cost": seeds.mean_of(setting.split.training.distance(rows[found.valid], advice, world.columns)),
            "implausibility": seeds.mean_of(measures.implausibility(setting, advice)),
            "unfaithfulness": seeds.mean_of(measures.remoteness(setting.model, advice, imagined)),
            "converged": seeds.mean_of(found.outcome == "converged"),
        }
    return figures


def compare(world: World, kind: Kind, count: int, progress: Progress | None = None) -> Study:
    world.require_something_to_change()
    runs = seeds.over(count, partial(_one_seed, world, kind), progress)
    lines = [{"generator": name, "model": kind, "seeds": count} | seeds.summary(runs, name) for name in METHODS]
    faithful = seeds.difference(runs, "unfaithfulness", "eccco", "wachter")
    plausible = seeds.difference(runs, "implausibility", "eccco", "imagined")
    tests = (
        ClaimTest(Text("lab.test.more-faithful"), faithful, seeds.below(faithful)),
        ClaimTest(Text("lab.test.more-plausible"), plausible, seeds.below(plausible)),
    )
    claim = Text("lab.claim.comparison")
    tested: tuple[TestedMethod, ...] = ("eccco", "wachter")
    validity = {name: seeds.summary(runs, name)["validity"] for name in tested}
    return Study(lines, _finding(lines), claim, tests, validity)


def _finding(lines: list[dict[str, Any]]) -> Text:
    if not (advising := [line for line in lines if line["cost"]["mean"] is not None]):
        return Text("lab.no-valid-advice")
    least, best = (min(advising, key=lambda line: line[measure]["mean"]) for measure in ("cost", "implausibility"))
    smallest = Text("lab.smallest", method=title(least["generator"]), validity=share(least["validity"]))
    lifelike = Text("lab.most-lifelike", method=title(best["generator"]), validity=share(best["validity"]))
    return Text("common.sentences", parts=[smallest, lifelike])
