"""`contest validate`."""

from pathlib import Path
from typing import Annotated

import typer

from contest_core.cli import options
from contest_core.cli.common import ProgressBar, open_desk, print_rows, print_table, warn
from contest_core.wording import Text


def validate(
    file: Annotated[
        Path | None, typer.Argument(help="Loans with outcomes that no model saw. Default: the test rows.")
    ] = None,
    trial: Annotated[
        bool,
        typer.Option("--trial", help="Also hold fields back and plant errors, to try new evidence and corrections."),
    ] = False,
    model: options.Model = None,
    as_json: options.Json = False,
    home: options.Home = None,
) -> None:
    """Say how many refusals with each ground repaid, beside as many picked by the score alone."""
    from contest_core.oversight import validation, validation_words
    from contest_core.workspace.people import lines_from

    desk = open_desk()
    lines = lines_from(file) if file else None
    result = validation.run(desk, lines, model, ProgressBar("validating"), with_trial=trial)
    warn(validation_words.cautions(result))
    stability = validation.stability(desk, model)
    if as_json:
        first, *rest = result.as_data()
        first |= result.model_dump(mode="json", include={"calibration", "ranking", "rows", "evidence"})
        first["stability"] = stability.model_dump() if stability else None
        if result.trial:
            first["trial_method"] = result.trial.model_dump(mode="json", exclude={"lines"})
        print_rows([first, *rest], True, ())
        return
    _print(validation_words.rows(result))
    typer.echo("\n".join(["", *validation_words.summary(result), validation_words.worth_of_the_vote(stability), ""]))
    if result.evidence:
        typer.echo(Text("validation.asking"))
        _print(validation_words.evidence_rows(result))
        typer.echo()
    for band in result.calibration:
        typer.echo(Text("validation.band", mean=band.mean_score, repaid=band.repaid))


def _print(table: list[tuple[str, ...]]) -> None:
    header, *rows = table
    print_table([dict(zip(header, row, strict=True)) for row in rows], header)
