"""`contest decisions` and `contest audit`: many applications at once."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from contest_core.cli import options
from contest_core.cli.common import ProgressBar, group, open_desk, print_rows, warn
from contest_core.errors import InputError
from contest_core.wording import Text

decisions = group("decisions", "Store the lender's decisions, so that they can be audited and disputed.")


@decisions.command("import")
def import_decisions(
    file: Annotated[Path, typer.Argument(help="A table of decided applications, with ids.")],
    decision: Annotated[str | None, typer.Option(metavar="COLUMN", help="The lender's recorded decision.")] = None,
    approved: Annotated[str | None, typer.Option(metavar="VALUE", help="Its value for an approval.")] = None,
    refused: Annotated[str | None, typer.Option(metavar="VALUE", help="Its value for a refusal.")] = None,
    empty_is_model: Annotated[
        bool, typer.Option("--empty-is-model", help="Where it is empty, the model's decision is the lender's.")
    ] = False,
    scores: Annotated[str | None, typer.Option(metavar="COLUMN", help="The lender's scores, to check.")] = None,
    dates: Annotated[
        Literal["day-first", "month-first", "year-first"] | None, typer.Option(help="How to read 01/02/24.")
    ] = None,
    model: options.Model = None,
    product: options.Product = None,
    threshold: options.Threshold = None,
    labels: options.Labels = None,
    skip_bad_rows: options.Skip = False,
    home: options.Home = None,
) -> None:
    """Store decisions, and warn where the recorded one is not the model's."""
    from contest_core.desk.decisions import decision_files
    from contest_core.workspace.people import lines_from

    result = decision_files.import_decisions(
        open_desk(),
        lines_from(file),
        source=file.name,
        scores=scores,
        dates=dates,
        model=model,
        product=product,
        threshold=threshold,
        column=decision,
        approved=approved,
        refused=refused,
        empty_is_model=empty_is_model,
        labels=labels,
        skip_bad_rows=skip_bad_rows,
    )
    warn(result.notes)
    typer.echo("\n".join([result.summary, *result.details]))
    typer.echo(Text("commands.codes-next"))


@decisions.command("list")
def list_decisions(
    batch: Annotated[int | None, typer.Argument(help="List this batch's decisions instead.")] = None,
    as_json: options.Json = False,
    home: options.Home = None,
) -> None:
    """List the imports, each of which is a batch."""
    from contest_core.desk.decisions import batches

    desk = open_desk()
    if batch is None:
        rows = [found._asdict() for found in batches.listing(desk)]
        columns = list(batches.Batch._fields)
    else:
        rows = batches.export(desk, batch)
        columns = list(rows[0])
    print_rows(rows, as_json, columns, Text("commands.no-decisions"))


@decisions.command()
def remove(
    batch: Annotated[int, typer.Argument(help="From: contest decisions list")],
    application: Annotated[str | None, typer.Option(metavar="ID", help="Remove only this one of the batch.")] = None,
    with_notices: Annotated[bool, typer.Option("--with-notices", help="Even a batch that has had notices.")] = False,
    home: options.Home = None,
) -> None:
    """Remove a mistaken batch that has no cases, with its access codes. Its ids can be imported again."""
    from contest_core.desk.decisions import batches

    typer.echo(batches.remove(open_desk(), batch, application, with_notices=with_notices))


def audit(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A .csv or .parquet file, with a row for each person.")],
    file: Annotated[
        Path | None, typer.Argument(help="A table of people. Default: the stored decisions, or else the test rows.")
    ] = None,
    scheduler: Annotated[str | None, typer.Option(metavar="ADDRESS", help="A Dask scheduler to run on.")] = None,
    workers: Annotated[int | None, typer.Option(metavar="N", min=1, help="Local processes. Default: all.")] = None,
    model: options.Model = None,
    product: options.Product = None,
    threshold: options.Threshold = None,
    rules: options.Rules = None,
    labels: options.Labels = None,
    skip_bad_rows: options.Skip = False,
    as_json: options.Json = False,
    home: options.Home = None,
) -> None:
    """Find the refusals that would not survive a challenge. Run it again to resume."""
    from contest_core.oversight import audits

    if file and out.exists() and out.resolve() == file.resolve():
        raise InputError(Text("commands.out-is-input"))
    desk = open_desk()
    portfolio = audits.portfolio(
        desk,
        file,
        product=product,
        model=model,
        threshold=threshold,
        rules=rules,
        labels=labels,
        skip_bad_rows=skip_bad_rows,
    )
    warn(portfolio.cautions())
    summary = audits.to_file(
        desk, portfolio, out, workers=workers, scheduler=scheduler, progress=ProgressBar("auditing")
    )
    rows = [{"group": name, **totals.as_data()} for name, totals in summary.groups.items()]
    counts = ["people", "refused", "mismatches", "grounds", "close_calls", "without_recourse"]
    counts += [name for name in ("unconfirmed", "void_votes", "referred", "overturned") if rows[0][name]]
    print_rows(rows, as_json, ["group", *counts, "ambiguity", "discrepancy"])
