"""Options and helpers that the commands share."""

import json
import sys
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from contest_core.errors import InputError
from contest_core.intervals import Mean, in_words
from contest_core.wording import Text
from contest_core.workspace import launch

if TYPE_CHECKING:
    from contest_core.desk import Desk
    from contest_core.workspace.folder import WorkspaceFolder


def _choose_home(path: Path | None) -> None:
    if path:
        launch.home = path.absolute()


HomeOption = Annotated[
    Path | None,
    typer.Option("--home", callback=_choose_home, help="The workspace. Default: CONTEST_HOME, or your data folder."),
]
ModelOption = Annotated[str | None, typer.Option(metavar="NAME", help="The model. Default: the workspace's own.")]
ThresholdOption = Annotated[
    float | None, typer.Option(metavar="T", help="A score strictly above this is approved. Default: the model's.")
]
SkipOption = Annotated[bool, typer.Option("--skip-bad-rows", help="Skip rows that cannot be read, and list them.")]
LabelsOption = Annotated[
    str | None,
    typer.Option(metavar="TABLE", help="The code table of the labels given, such as published or corrected."),
]
JsonOption = Annotated[bool, typer.Option("--json", help="Print one line of JSON for each result.")]


class ProgressBar:
    """A bar on standard error, which appears only once there is progress to show."""

    def __init__(self, label: str) -> None:
        self._label = label
        self._bar: Any = None

    def __call__(self, done: int, total: int) -> None:
        from tqdm import tqdm

        if self._bar is None:
            self._bar = tqdm(total=total, initial=done, desc=self._label, mininterval=1, unit="")
        self._bar.update(done - self._bar.n)
        if done == total:
            self._bar.close()
            self._bar = None


def open_folder() -> "WorkspaceFolder":
    from contest_core.workspace.folder import WorkspaceFolder

    home = WorkspaceFolder(on_progress=ProgressBar(Text("commands.progress.rivals")))
    _ = home.settings  # a bad file is refused now
    return home


def open_desk() -> "Desk":
    from contest_core.desk.access import OPERATOR, Desk

    return Desk.of(open_folder(), OPERATOR)


def group(text: str) -> typer.Typer:
    return typer.Typer(help=text, no_args_is_help=True, rich_markup_mode=None)


def repeated(metavar: str, text: str, *names: str) -> object:
    return typer.Option(*names, metavar=metavar, help=f"{text} Repeatable.")


LockOption = Annotated[list[str] | None, repeated("FIELD", "A field that counterfactuals leave alone.")]
RangeOption = Annotated[list[str] | None, repeated("FIELD=LOW..HIGH", "Either end may be left out.", "--range")]
DirectionOption = Annotated[list[str] | None, repeated("FIELD=up|down", "The only way that a field may move.")]


def _printable(value: object) -> str:
    """A control character in a person's text must not reach the terminal."""
    if isinstance(value, bool):
        return Text("commands.yes") if value else Text("commands.no")
    if isinstance(value, float):
        return f"{value:.3f}"
    return "" if value is None else "".join(mark if mark.isprintable() else " " for mark in str(value))


def warn(notes: Iterable[object]) -> None:
    from tqdm import tqdm

    for note in notes:
        tqdm.write(Text("commands.warning", note=_printable(note)), sys.stderr)  # above any bar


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


def pairs(option: str, texts: list[str] | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for text in texts or []:
        name, equals, value = text.partition("=")
        if not equals:
            raise InputError(Text("commands.not-a-pair", option=option, text=text))
        if found.setdefault(name.strip(), value) != value:
            raise InputError(Text("commands.given-twice", option=option, name=name.strip()))
    return found


def limits_from(ranges: list[str] | None, directions: list[str] | None) -> dict[str, dict[str, object]]:
    limits: dict[str, dict[str, object]] = {}
    for name, span in pairs("--range", ranges).items():
        low, dots, high = span.partition("..")
        if not dots:
            raise InputError(Text("commands.not-a-range", name=name, span=span))
        limits[name] = {"minimum": low or None, "maximum": high or None}
    for name, way in pairs("--direction", directions).items():
        limits.setdefault(name, {})["direction"] = way.strip().lower()
    return limits
