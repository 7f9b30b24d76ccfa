"""`contest assess` and `contest score`."""

import atexit
import gc
import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from contest_core.cli import options
from contest_core.cli.common import open_folder
from contest_core.cli.options import repeated
from contest_core.errors import InputError
from contest_core.wording import Text


def assess(
    row: options.Row = None,
    applicant: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of one or more people.")] = None,
    model: options.Model = None,
    product: options.Product = None,
    threshold: options.Threshold = None,
    rules: options.Rules = None,
    correct: Annotated[list[str] | None, repeated("FIELD=VALUE", "The true value of a wrong field.")] = None,
    evidence: Annotated[list[str] | None, repeated("FIELD=VALUE", "A field that the model is not shown.")] = None,
    other_evidence: Annotated[list[str] | None, repeated("TEXT", "Evidence for an officer to judge.")] = None,
    lock: options.Lock = None,
    ranges: options.Range = None,
    direction: options.Direction = None,
    max_changes: Annotated[int, typer.Option(metavar="K", help="The most fields that a counterfactual changes.")] = 3,
    sampler: Annotated[Literal["local", "population"], typer.Option(help="Where an anchor is measured.")] = "local",
    anchors: Annotated[Literal["builtin", "alibi"], typer.Option(help="The engine that proposes it.")] = "builtin",
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of all sampling.")] = 0,
    labels: options.Labels = None,
    language: options.Language = None,
    skip_bad_rows: options.Skip = False,
    as_json: options.Json = False,
    home: options.Home = None,
) -> None:
    """Say whether there are grounds to overturn a decision."""
    from contest_core.api import Workspace

    if (row is None) == (applicant is None):
        raise InputError(Text("commands.row-or-applicant"))
    _end_quickly()
    folder = open_folder()
    if not folder.models.exists():
        from contest_core.explainers.counterfactual.ahead import compile_ahead

        compile_ahead()
    results = Workspace(folder).assess_each(
        row,
        applicant=applicant,
        model=model,
        product=product,
        threshold=threshold,
        rules=rules,
        correct=options.pairs("--correct", correct),
        evidence=options.pairs("--evidence", evidence),
        other_evidence=other_evidence or (),
        lock=lock or (),
        limits=options.limits_from(ranges, direction),
        max_changes=max_changes,
        sampler=sampler,
        anchors=anchors,
        seed=seed,
        language=language,
        labels=labels,
        skip_bad_rows=skip_bad_rows,
    )
    for result in results:
        if as_json:
            typer.echo(json.dumps(result.to_dict(), allow_nan=False))
        else:
            typer.echo(f"{result}\n")


def score(
    file: Annotated[Path, typer.Argument(help="A table of one or more people.")],
    model: options.Model = None,
    product: options.Product = None,
    threshold: options.Threshold = None,
    labels: options.Labels = None,
    skip_bad_rows: options.Skip = False,
    home: options.Home = None,
) -> None:
    """Print each person's score and decision as CSV."""
    from contest_core.api import Workspace
    from contest_core.reports.spreadsheet import write_csv

    _end_quickly()
    table = Workspace(open_folder()).score(
        file, model=model, product=product, threshold=threshold, labels=labels, skip_bad_rows=skip_bad_rows
    )
    write_csv(sys.stdout, [list(table.columns), *table.itertuples(index=False)])


def _end_quickly() -> None:
    """Collecting the libraries' objects at exit takes a tenth of the time, and these commands leave nothing to save."""
    atexit.register(gc.freeze)
