"""`contest reproduce`."""

import typer

from contest_core.cli import options
from contest_core.cli.common import open_folder, print_rows


def reproduce(as_json: options.Json = False, home: options.Home = None) -> None:
    """Compute the paper's figures and Contest's own afresh, each beside its expected value. Exit 1 if any differs."""
    from contest_core.workshop.lessons.reproduction import everything

    figures = everything(open_folder())
    rows = [figure.as_data() if as_json else figure.as_text() for figure in figures]
    print_rows(rows, as_json, ["name", "source", "expected", "ours", "tolerance", "matches"])
    if not all(figure.matches for figure in figures):
        raise typer.Exit(1)
