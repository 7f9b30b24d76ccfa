"""What the commands share: opening the workspace, and printing."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import TYPE_CHECKING

import typer

from contest_core.intervals import Mean, in_words
from contest_core.progress import ProgressBar as ProgressBar
from contest_core.wording import Text

if TYPE_CHECKING:
    from contest_core.desk import Desk
    from contest_core.workspace.folder import WorkspaceFolder

_SUCCESSES = ("models.reproduces.", "scorecards.reproduced", "formulas.refuses")


def open_folder() -> "WorkspaceFolder":
    from contest_core.workspace.folder import WorkspaceFolder

    home = WorkspaceFolder(on_progress=ProgressBar("rivals"))
    _ = home.settings  # a bad file is refused now
    return home


def open_desk() -> "Desk":
    from contest_core.desk.acting import OPERATOR, Desk

    return Desk.of(open_folder(), OPERATOR)


def group(name: str, text: str) -> typer.Typer:
    return typer.Typer(name=name, help=text, no_args_is_help=True, rich_markup_mode=None)


def _printable(value: object) -> str:
    """A control character in a person's text must not reach the terminal."""
    if isinstance(value, bool):
        return Text("commands.yes") if value else Text("commands.no")
    if isinstance(value, float):
        return f"{value:.3f}"
    if value is None:
        return ""
    return "".join(mark if mark.isprintable() else " " for mark in str(value))


def warn(notes: Iterable[object]) -> None:
    from tqdm import tqdm

    for note in notes:
        shown = _printable(note)
        is_success = isinstance(note, Text) and note.code.startswith(_SUCCESSES)
        if not is_success:
            shown = Text("commands.warning", note=shown)
        tqdm.write(shown, sys.stderr)  # above any bar


def print_lines(lines: Iterable[str]) -> None:
    for line in lines:
        typer.echo(_printable(line))


def print_rows(rows: Sequence[Mapping[str, object]], as_json: bool, columns: Sequence[str], if_empty: str = "") -> None:
    if as_json:
        for row in rows:
            typer.echo(json.dumps(row, allow_nan=False))
    else:
        print_table(rows, columns, if_empty)


def print_measures(
    lines: Sequence[Mapping[str, object]], as_json: bool, shown: Mapping[str, Mapping[str, Mean]]
) -> None:
    """The lines as JSON, or else a block of means with their 95% intervals for each name in `shown`."""
    if as_json:
        print_rows(lines, as_json, ())
        return
    for name, measures in shown.items():
        rows = [[f"  {_printable(title)}", in_words(value)] for title, value in measures.items()]
        _print_aligned([[name, Text("commands.mean")], *rows])


def print_table(rows: Sequence[Mapping[str, object]], columns: Sequence[str], if_empty: str = "") -> None:
    if rows:
        _print_aligned([columns, *([_printable(row[name]) for name in columns] for row in rows)])
    else:
        typer.echo(if_empty, err=True)


def _print_aligned(lines: Sequence[Sequence[str]]) -> None:
    widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    typer.echo("\n".join("  ".join(map(str.ljust, line, widths)).rstrip() for line in lines))
