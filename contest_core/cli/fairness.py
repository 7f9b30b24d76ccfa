"""`contest fairness`."""

from typing import Annotated

import typer

from contest_core.cli import options
from contest_core.cli.common import ProgressBar, open_folder, print_measures, warn
from contest_core.cli.options import repeated
from contest_core.errors import InputError
from contest_core.wording import Text


def fairness(
    protected: Annotated[list[str], repeated("FIELD", "A protected field.")],
    deprived: Annotated[list[str], repeated("VALUE", "Its deprived group: levels, as A91,A92, or a range, as ..25.")],
    rounds: Annotated[int | None, typer.Option(metavar="N", min=0, help="Answers in each run. Default: 100.")] = None,
    seeds: options.Seeds = 20,
    as_json: options.Json = False,
    home: options.Home = None,
) -> None:
    """A study: repeat a paper's experiment, FairCAIPI with a simulated reviewer, against four controls.

    It uses past loans, and says nothing about your stored decisions. For their approval by protected group, use:
    contest report
    """
    from contest_core.fairness import experiment
    from contest_core.fairness.groups import read_group, title
    from contest_core.schema import Space

    if len(protected) != len(deprived):
        raise InputError(Text("commands.deprived-for-each"))
    data = open_folder().described
    groups = [read_group(data.schema, name, text) for name, text in zip(protected, deprived, strict=True)]
    warn(filter(None, (data.schema[group.field].note for group in groups)))
    lines = experiment.run(Space(data.schema, data.rows, data.repaid), groups, rounds, seeds, ProgressBar("runs"))
    for key, people in lines[0]["people"].items():
        if few := people["too_few"]:
            group = title(key, groups, data.schema)
            sizes = {"deprived": people["deprived"], "n": people["favoured"]}
            warn([Text("commands.group-too-small", group=group, measures=few, **sizes)])
    shown = [
        {"accuracy": line["accuracy"], **line["gaps"], Text("commands.gap-size"): line["width"]}
        | {Text("commands.gap-size-against"): line["against_faircaipi"]["width"]}
        for line in lines
    ]
    print_measures(lines, as_json, dict(zip((line["method"] for line in lines), shown, strict=True)))
