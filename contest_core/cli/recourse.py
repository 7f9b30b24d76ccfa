"""`contest recourse`: the lab's three studies."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from contest_core.cli import options
from contest_core.cli.common import ProgressBar, group, open_desk, print_measures
from contest_core.errors import InputError
from contest_core.wording import Text

if TYPE_CHECKING:
    from contest_core.recourse.claims import Study
    from contest_core.recourse.world import World

recourse = group("recourse", "Study advice: how faithful and plausible it is, and what it costs others.")
Toy = Annotated[bool, typer.Option("--toy", help="Use the two-dimensional toy, and not the workspace's data.")]
Kind = Annotated[
    Literal["logistic", "network", "ensemble"], typer.Option("--kind", help="The model that the lab trains.")
]


def _world(toy: bool, lock: list[str] | None, ranges: list[str] | None, directions: list[str] | None) -> "World":
    from contest_core.explainers.counterfactual import Limit
    from contest_core.oversight import lab
    from contest_core.schema import parse_as

    given = options.limits_from(ranges, directions)
    given |= {name: given.get(name, {}) | {"locked": True} for name in lock or ()}
    return lab.world(
        open_desk(), on_toy=toy, limits={name: parse_as(Limit, each, name) for name, each in given.items()}
    )


def _print(study: "Study", name: str, measures: Sequence[str], as_json: bool) -> None:
    typer.echo(f"{study.finding}\n", err=as_json)
    print_measures(study.lines, as_json, {line[name]: {key: line[key] for key in measures} for line in study.lines})
    typer.echo("\n".join([study.answer, *study.details]), err=as_json)


@recourse.command()
def compare(
    toy: Toy = False,
    kind: Kind = "ensemble",
    seeds: options.Seeds = 10,
    lock: options.Lock = None,
    ranges: options.Range = None,
    direction: options.Direction = None,
    as_json: options.Json = False,
    home: options.Home = None,
) -> None:
    """Compare six generators of advice, and the product's own search."""
    from contest_core.recourse import comparison

    study = comparison.compare(_world(toy, lock, ranges, direction), kind, seeds, ProgressBar("seeds"))
    _print(study, "generator", comparison.MEASURES, as_json)


@recourse.command()
def dynamics(
    toy: Toy = False,
    kind: Kind = "logistic",
    seeds: options.Seeds = 10,
    rounds: Annotated[int, typer.Option(metavar="N", min=1, max=100, help="Rounds of advice and refitting.")] = 10,
    lock: options.Lock = None,
    ranges: options.Range = None,
    direction: options.Direction = None,
    as_json: options.Json = False,
    home: options.Home = None,
) -> None:
    """Simulate people following advice, and the model being refitted on them."""
    from contest_core.recourse import dynamics as simulation

    study = simulation.simulate(_world(toy, lock, ranges, direction), kind, seeds, rounds, ProgressBar("seeds"))
    _print(study, "generator", simulation.MEASURES, as_json)


@recourse.command()
def train(
    toy: Toy = False,
    seeds: options.Seeds = 10,
    fixed: Annotated[
        str | None, typer.Option(metavar="FIELD", help="It cannot change. Default: a protected one.")
    ] = None,
    lock: options.Lock = None,
    save: Annotated[bool, typer.Option("--save", help="Also store such a network as a model version.")] = False,
    as_json: options.Json = False,
    home: options.Home = None,
) -> None:
    """Compare a network with and without counterfactual training."""
    from contest_core.oversight import lab
    from contest_core.recourse import training_study

    if save and toy:
        raise InputError(Text("commands.cannot-save-toy"))
    world = _world(toy, lock, None, None)
    fixed = training_study.fixed_field(world, fixed)
    _print(
        training_study.compare(world, fixed, seeds, ProgressBar("seeds")), "training", training_study.MEASURES, as_json
    )
    if save:
        name = lab.keep_network(open_desk(), world, fixed, ProgressBar("its-rivals"))
        typer.echo(Text("commands.network-saved", name=name), err=as_json)
