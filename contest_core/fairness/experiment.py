"""Many seeds of the experiment, summed up. Every measure is taken on test predictions."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from contest_core.errors import InputError
from contest_core.fairness import groups as grouping
from contest_core.fairness.gaps import FEWEST, GAPS, GapName, measure, sizes
from contest_core.fairness.simulation import METHODS, Method, Trial, pool_size
from contest_core.intervals import SHARE, mean_interval
from contest_core.models.training import Progress
from contest_core.schema import Array, Flags, Space
from contest_core.wording import Text
from contest_core.workers import on_cores

#: Each measure, by its path in the result.
Scores = dict[tuple[str, ...], float | None]


class Run(NamedTuple):
    """One method on one seed."""

    scores: Scores
    #: By comparison, how many test rows each gap rests on.
    sizes: dict[str, dict[GapName, tuple[int, int]]]


def run(
    data: Space, groups: grouping.Groups, rounds: int | None, seeds: int, progress: Progress | None = None
) -> list[dict[str, Any]]:
    """One line for each method. The models are shown every field that is not only for the record, and the protected."""
    from joblib import delayed

    groups = grouping.checked(groups, data)
    most = pool_size(len(data.rows))
    if rounds is None:
        rounds = min(100, most)
    if rounds > most:
        raise InputError(Text("fairness.too-many-rounds", most=most))
    named = [group.field for group in groups]
    fields = [field.name for field in data.schema.fields if field.use != "record" or field.name in named]
    if len(fields) == len(named):
        raise InputError(Text("fairness.only-protected-fields"))
    jobs = [(Trial(data, fields, groups, rounds, seed), method) for seed in range(seeds) for method in METHODS]
    runs: dict[Method, list[Run]] = {method: [] for method in METHODS}
    with on_cores() as parallel:
        results = parallel(delayed(_score)(*job) for job in jobs)
        for done, ((_, method), found) in enumerate(zip(jobs, results, strict=True)):
            runs[method].append(found)
            if progress:
                progress(done + 1, len(jobs))
    return [
        {"method": method, "seeds": seeds, "rounds": rounds}
        | _summary(own, runs["faircaipi"], _people(data, groups, own))
        for method, own in runs.items()
    ]


def _score(trial: Trial, method: Method) -> Run:
    test = trial.split()[2]
    approved = trial.model(method).approves(test.rows)
    found = measure(trial.groups, test, approved)
    scores: Scores = {("accuracy",): found.accuracy, ("width",): found.width}
    scores |= {("by_field", key, name): gap for key, five in found.gaps.items() for name, gap in five.items()}
    for outcome, truly, said in (("good", test.repaid, approved), ("bad", ~test.repaid, ~approved)):
        scores |= {(name, outcome): value for name, value in _quality(truly, said).items()}
    each = grouping.comparisons(trial.groups, test.schema, test.rows)
    return Run(scores, {key: sizes(sides, test.repaid, approved) for key, sides in each.items()})


def _quality(truly: Flags, said: Flags) -> dict[str, float | None]:
    wholes = {"precision": said.sum(), "recall": truly.sum(), "f1": (said.sum() + truly.sum()) / 2}
    return {name: float((truly & said).sum() / whole) if whole else None for name, whole in wholes.items()}


def _people(data: Space, groups: grouping.Groups, runs: Sequence[Run]) -> dict[str, dict[str, Any]]:
    """By comparison: how many the data holds on each side, and the gaps that usually rest on too few test rows."""
    return {
        key: {
            "deprived": int(sides.deprived.sum()),
            "favoured": int(sides.favoured.sum()),
            "too_few": [name for name in GAPS if np.median([min(run.sizes[key][name]) for run in runs]) < FEWEST],
        }
        for key, sides in grouping.comparisons(groups, data.schema, data.rows).items()
    }


def _summary(own: Sequence[Run], faircaipi: Sequence[Run], people: dict[str, dict[str, Any]]) -> dict[str, Any]:
    """`against_faircaipi` is this method minus FairCAIPI, seed by seed."""
    tree: dict[str, Any] = {}
    for path in own[0].scores:
        node = tree
        for key in path[:-1]:
            node = node.setdefault(key, {})
        limits = SHARE.of_differences if path[0] == "by_field" else SHARE
        node[path[-1]] = mean_interval(_column(own, path), limits)
    paired = {name: _column(own, (name,)) - _column(faircaipi, (name,)) for name in ("width", "accuracy")}
    tree["against_faircaipi"] = {name: mean_interval(values, SHARE.of_differences) for name, values in paired.items()}
    # Every seed draws from the same few people, so their agreeing proves nothing.
    unsure = [tree["by_field"][key][name] for key, side in people.items() for name in side["too_few"]]
    if len(unsure) == len(people) * len(GAPS):
        unsure += [tree["width"], tree["against_faircaipi"]["width"]]
    for mean in unsure:
        mean.update(low=None, high=None)
    return tree | {"gaps": next(iter(tree["by_field"].values())), "people": people}


def _column(runs: Sequence[Run], path: tuple[str, ...]) -> Array:
    return np.array([run.scores[path] for run in runs], dtype=float)
