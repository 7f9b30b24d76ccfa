"""Advice for many people, from a generator or from the product's own search."""

from typing import Final

import numpy as np

from contest_core.advice.typicality import Repayers
from contest_core.errors import InputError
from contest_core.explainers.counterfactual import nearest, several
from contest_core.explainers.subject import Subject
from contest_core.models import DecisionModel, approves
from contest_core.recourse.generators import GENERATORS, Setting
from contest_core.recourse.learning import Kind, for_the_products_search, trained, untrained
from contest_core.recourse.region import Region
from contest_core.recourse.search import SearchResult, search
from contest_core.recourse.world import World
from contest_core.schema import Array
from contest_core.wording import Text

#: What the applicant's page offers: up to three changes, and of three ways the nearest or the most typical.
OWN = ("nearest", "typical")
#: The generators, the product's own advice, and the two ways of training.
_TITLED: Final = (
    "wachter",
    "greedy",
    "revise",
    "gravitational",
    "claproar",
    "eccco",
    "nearest",
    "typical",
    "plain",
    "counterfactual",
)
_CHANGES = 3
_APPLICANTS = 50


def title(method: str) -> Text:
    titles: dict[str, Text] = {name: Text(f"lab.method.{name}") for name in _TITLED}
    return titles[method]


def setting_for(world: World, kind: Kind, seed: int) -> Setting:
    split = world.split(seed)
    model = trained(untrained(split.training, world.columns, kind, seed), split.training)
    return Setting(model, split, world.threshold, seed)


def refused(*settings: Setting, most: int = _APPLICANTS) -> Array:
    """Test borrowers whom all of these models refuse."""
    rows = settings[0].split.test.rows
    for setting in settings:
        rows = rows[~approves(setting.model.score(rows), setting.threshold)]
    if not len(rows):
        raise InputError(Text("lab.nobody-refused"))
    return rows[:most]


def advise(world: World, setting: Setting, name: str, rows: Array) -> SearchResult:
    model = DecisionModel(for_the_products_search(setting.model), setting.threshold)
    subjects = Subject.several(model, setting.split.training, rows)
    if name in GENERATORS:
        return search(setting, GENERATORS[name], Region.of(setting.model, rows, [world.rooms(s) for s in subjects]))
    repayers = Repayers(setting.split.training, setting.model.columns)
    found = rows.copy()
    outcomes = []
    for row, subject in zip(found, subjects, strict=True):
        find = nearest if name == "nearest" else several
        result = find(subject, world.rooms(subject), _CHANGES)
        ways = [way.point(subject) for way in result.found]
        if len(ways) > 1:
            row[:] = max(ways, key=repayers.typicality)
        elif ways:
            row[:] = ways[0]
        outcomes.append({"found": "converged", "none_exists": "stuck", "stopped": "out_of_steps"}[result.outcome])
    scores = setting.model.score(found)
    path = np.array([setting.model.scaled(ends) for ends in (rows, found)])
    return SearchResult(found, scores, approves(scores, setting.threshold), np.array(outcomes), path)
