"""One network trained with counterfactuals and one without, from the same first weights."""

from dataclasses import replace
from functools import partial
from typing import Final

from contest_core.errors import InputError
from contest_core.intervals import Mean, in_words
from contest_core.models.network import NetworkModel
from contest_core.models.training import Progress
from contest_core.recourse import measures, seeds
from contest_core.recourse.advising import advise, refused, setting_for
from contest_core.recourse.claims import ClaimTest, Study, TestedMethod, share
from contest_core.recourse.counterfactual_training import trained_with_counterfactuals
from contest_core.recourse.learning import untrained
from contest_core.recourse.world import World
from contest_core.schema import Space
from contest_core.wording import Text

METHODS = ("plain", "counterfactual")
MEASURES: Final = ("accuracy", "robust_accuracy", "validity", "implausibility", "sensitivity")
#: A loss of accuracy up to this counts as none.
_MARGIN = 0.02


def fixed_field(world: World, name: str | None) -> str:
    """By default a protected field that the model sees, or else any that cannot change, or else the last."""
    schema = world.data.schema
    if name is None:
        world.require_something_to_change()
        return max(reversed(world.lockable), key=lambda n: (schema[n].protected, n not in world.changeable))
    if schema[name].name not in world.fields:
        raise InputError(Text("lab.field-unseen", field=schema[name].name))
    if schema[name].name not in world.lockable:
        raise InputError(Text("lab.field-derived", field=schema[name].name))
    return schema[name].name


def network(world: World, space: Space, seed: int) -> NetworkModel:
    movable = [space.schema.column(name) for name in world.changeable]
    return trained_with_counterfactuals(untrained(space, world.columns, "network", seed), space, movable, seed)


def _one_seed(world: World, fixed: str, seed: int) -> seeds.Figures:
    """Both advise the same people: those whom both refuse."""
    plain = setting_for(world, "network", seed)
    taught = replace(plain, model=network(world, plain.split.training, seed))
    rows = refused(plain, taught)
    figures = {}
    for name, setting in zip(METHODS, (plain, taught), strict=True):
        found = advise(world, setting, "eccco", rows)
        figures[name] = {
            "accuracy": measures.accuracy(setting),
            "robust_accuracy": measures.accuracy(setting, measures.EPSILON),
            "validity": seeds.mean_of(found.valid),
            "implausibility": seeds.mean_of(measures.implausibility(setting, found.rows[found.valid])),
            "sensitivity": measures.sensitivity(setting.model, setting.split.test, fixed),
        }
    return figures


def compare(world: World, fixed: str, count: int, progress: Progress | None = None) -> Study:
    (world := world.locking(fixed)).require_something_to_change()
    runs = seeds.over(count, partial(_one_seed, world, fixed), progress)
    gains = {measure: seeds.difference(runs, measure, "counterfactual", "plain") for measure in MEASURES}
    lines = [{"training": name, "fixed": fixed, "seeds": count} | seeds.summary(runs, name) for name in METHODS]
    lines[-1] |= {"against_plain": gains}
    implausibility = gains["implausibility"]
    accuracy = gains["accuracy"]
    tests = (
        ClaimTest(Text("lab.test.less-implausible"), implausibility, seeds.below(implausibility)),
        ClaimTest(Text("lab.test.keeps-accuracy", margin=_MARGIN), accuracy, seeds.above(accuracy, -_MARGIN)),
    )
    plain, taught = (seeds.summary(runs, name) for name in METHODS)
    finding = Text(
        "lab.training-finding",
        validity=share(taught["validity"]),
        accuracy=share(taught["accuracy"]),
        plain_validity=share(plain["validity"]),
        plain_accuracy=share(plain["accuracy"]),
    )
    validity: dict[TestedMethod, Mean] = {"counterfactual": taught["validity"], "plain": plain["validity"]}
    fewer = Text("lab.less-valid", change=in_words(gains["validity"], "rough-change"))
    caveats = (fewer,) if seeds.below(gains["validity"]) else ()
    return Study(lines, finding, Text("lab.claim.training"), tests, validity, caveats)
