"""The options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

from contest_core.errors import InputError
from contest_core.wording import Text
from contest_core.workspace import launch


def repeated(metavar: str, text: str, *names: str) -> object:
    return typer.Option(*names, metavar=metavar, help=f"{text} Repeatable.")


def _choose_home(path: Path | None) -> None:
    if path:
        launch.home = path.absolute()


Home = Annotated[
    Path | None,
    typer.Option("--home", callback=_choose_home, help="The workspace. Default: CONTEST_HOME, or your data folder."),
]
Model = Annotated[str | None, typer.Option(metavar="NAME", help="The model. Default: the workspace's own.")]
Language = Annotated[str | None, typer.Option(metavar="CODE", help="The language of the words: en, de, fr or es.")]
Product = Annotated[
    str | None, typer.Option(metavar="NAME", help="The product, for its model. Default: a table's column “product”.")
]
Threshold = Annotated[
    float | None, typer.Option(metavar="T", help="A score strictly above this is approved. Default: the model's.")
]
Skip = Annotated[bool, typer.Option("--skip-bad-rows", help="Skip rows that cannot be read, and list them.")]
Labels = Annotated[
    str | None,
    typer.Option(metavar="TABLE", help="The code table of the labels given, such as published or corrected."),
]
Json = Annotated[bool, typer.Option("--json", help="Print one line of JSON for each result.")]
Lock = Annotated[list[str] | None, repeated("FIELD", "A field that counterfactuals leave alone.")]
Range = Annotated[list[str] | None, repeated("FIELD=LOW..HIGH", "Either end may be left out.", "--range")]
Direction = Annotated[list[str] | None, repeated("FIELD=up|down", "The only way that a field may move.")]
Row = Annotated[int | None, typer.Option(metavar="N", help="A row of the data set, from 0.")]
Rules = Annotated[Path | None, typer.Option(metavar="FILE", help="Rules as JSON. Default: the starter rules.")]
Seeds = Annotated[int, typer.Option(metavar="N", min=1, max=1000, help="Random splits of the data.")]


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
