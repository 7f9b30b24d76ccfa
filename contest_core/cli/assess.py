"""`contest assess` and `contest score`."""

import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from contest_core.cli.common import (
    DirectionOption,
    HomeOption,
    JsonOption,
    LabelsOption,
    LockOption,
    ModelOption,
    RangeOption,
    SkipOption,
    ThresholdOption,
    limits_from,
    open_folder,
    pairs,
    repeated,
)
from contest_core.errors import InputError
from contest_core.wording import Text


def assess(
    row: Annotated[int | None, typer.Option(metavar="N", help="A row of the data set, from 0.")] = None,
    applicant: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of one or more people.")] = None,
    model: ModelOption = None,
    threshold: ThresholdOption = None,
    rules: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Rules as JSON. Default: the starter rules.")
    ] = None,
    correct: Annotated[list[str] | None, repeated("FIELD=VALUE", "The true value of a wrong field.")] = None,
    evidence: Annotated[list[str] | None, repeated("FIELD=VALUE", "A field that the model is not shown.")] = None,
    other_evidence: Annotated[list[str] | None, repeated("TEXT", "Evidence for an officer to judge.")] = None,
    lock: LockOption = None,
    ranges: RangeOption = None,
    direction: DirectionOption = None,
    max_changes: Annotated[int, typer.Option(metavar="K", help="The most fields that a counterfactual changes.")] = 3,
    sampler: Annotated[Literal["local", "population"], typer.Option(help="Where an anchor is measured.")] = "local",
    anchors: Annotated[Literal["builtin", "alibi"], typer.Option(help="The engine that proposes it.")] = "builtin",
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of all sampling.")] = 0,
    labels: LabelsOption = None,
    skip_bad_rows: SkipOption = False,
    as_json: JsonOption = False,
    home: HomeOption = None,
) -> None:
    """Say whether there are grounds to overturn a decision."""
    from contest_core.api import Workspace

    if (row is None) == (applicant is None):
        raise InputError(Text("commands.row-or-applicant"))
    results = Workspace(open_folder()).assess_each(
        row,
        applicant=applicant,
        model=model,
        threshold=threshold,
        rules=rules,
        correct=pairs("--correct", correct),
        evidence=pairs("--evidence", evidence),
        other_evidence=other_evidence or (),
        lock=lock or (),
        limits=limits_from(ranges, direction),
        max_changes=max_changes,
        sampler=sampler,
        anchors=anchors,
        seed=seed,
        labels=labels,
        skip_bad_rows=skip_bad_rows,
    )
    for result in results:
        typer.echo(json.dumps(result.to_dict(), allow_nan=False) if as_json else f"{result}\n")


def score(
    file: Annotated[Path, typer.Argument(help="A table of one or more people.")],
    model: ModelOption = None,
    threshold: ThresholdOption = None,
    labels: LabelsOption = None,
    skip_bad_rows: SkipOption = False,
    home: HomeOption = None,
) -> None:
    """Print each person's score and decision as CSV."""
    from contest_core.api import Workspace
    from contest_core.reports.spreadsheet import write_csv

    table = Workspace(open_folder()).score(
        file, model=model, threshold=threshold, labels=labels, skip_bad_rows=skip_bad_rows
    )
    write_csv(sys.stdout, [list(table.columns), *table.itertuples(index=False)])
