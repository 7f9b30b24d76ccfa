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
    model: options.Model = None,
    as_json: options.Json = False,
    home: options.Home = None,
) -> None:
    """Say how many refusals with each ground repaid, beside as many picked by the score alone."""
    from contest_core.oversight import validation, validation_words
    from contest_core.workspace.people import lines_from

    desk = open_desk()
    lines = lines_from(file) if file else None
    result = validation.run(desk, lines, model, ProgressBar("validating"))
    warn(validation_words.cautions(result))
    if as_json:
        first, *rest = result.as_data()
        print_rows(
            [first | result.model_dump(mode="json", include={"calibration", "ranking", "rows"}), *rest], True, ()
        )
        return
    header, *rows = validation_words.rows(result)
    print_table([dict(zip(header, row, strict=True)) for row in rows], header)
    bands = (Text("validation.band", mean=band.mean_score, repaid=band.repaid) for band in result.calibration)
    typer.echo("\n".join(["", *validation_words.summary(result), "", *bands]))
