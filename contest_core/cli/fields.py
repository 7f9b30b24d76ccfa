"""`contest fields`: what can change each field, and the lender's confirmation of that."""

from typing import TYPE_CHECKING, Annotated, Literal

import typer

from contest_core.cli import options
from contest_core.cli.common import group, open_desk, print_rows, print_table
from contest_core.wording import Text

if TYPE_CHECKING:
    from contest_core.desk import Desk
    from contest_core.desk.models.changeability import Mark

fields = group("fields", "Say what can change each field, and confirm it.")
Number = Annotated[str, typer.Argument(metavar="NUMBER", help="The relation's number in `fields list`, or its key.")]


def _as_data(mark: "Mark") -> dict[str, object]:
    relations = [
        {"number": link.number, "key": link.key, "words": str(link.words), "struck": link.struck} for link in mark.links
    ]
    return {
        "name": mark.field.name,
        "weight": mark.weight,
        "change": mark.movement.value,
        "per_year": mark.field.per_year or None,
        "follows": mark.follows,
        "confirmed": mark.confirmed,
        "relations": relations,
    }


def _print_preview(desk: "Desk") -> None:
    from contest_core.desk.models import changeability

    preview = changeability.preview(desk)
    if preview is None:
        typer.echo(Text("describing.preview.no-model"))
        return
    typer.echo(Text("describing.preview.count", advised=preview.advised, n=preview.refused))
    print_table([{"example": words} for words in preview.examples], ["example"])


@fields.command("list")
def list_fields(as_json: options.Json = False, home: options.Home = None) -> None:
    """List the fields by their weight in the model, their relations, and how many refused people get advice."""
    from contest_core.desk.models import changeability

    desk = open_desk()
    marks = changeability.marks(desk)
    if as_json:
        print_rows([_as_data(mark) for mark in marks], as_json, ())
        return
    rows = [_as_data(mark) | {"relations": " ".join(str(link.number) for link in mark.links)} for mark in marks]
    print_table(rows, ["name", "weight", "change", "per_year", "follows", "confirmed", "relations"])
    typer.echo()
    if links := changeability.links(desk):
        rows = [{"number": link.number, "applies": not link.struck, "relation": link.words} for link in links]
        print_table(rows, ["number", "applies", "relation"])
        typer.echo()
    _print_preview(desk)
    if not all(mark.confirmed for mark in marks):
        typer.echo(Text("describing.confirm.by-command"), err=True)


@fields.command("set")
def set_field(
    name: Annotated[str, typer.Argument(help="A field.")],
    change: Annotated[
        Literal["fixed", "up", "down", "any", "time", "term"],
        typer.Argument(help="Nothing changes it; a person can; time does; or it is a term of the loan."),
    ],
    per_year: Annotated[float | None, typer.Option(metavar="N", help="With time: what a year adds to it.")] = None,
    home: options.Home = None,
) -> None:
    """Say what can change a field, and see how many refused people then get advice."""
    from contest_core.datasets.confirmation import Movement
    from contest_core.desk.models import changeability

    desk = open_desk()
    changeability.mark(desk, name, Movement(change), per_year)
    _print_preview(desk)


@fields.command()
def strike(relation: Number, home: options.Home = None) -> None:
    """Rule that a relation is mere chance, so that advice need not keep it."""
    from contest_core.desk.models import changeability

    link = changeability.strike(open_desk(), relation)
    typer.echo(Text("describing.relation.struck", relation=link.words))


@fields.command()
def restore(relation: Number, home: options.Home = None) -> None:
    """Let a relation that was struck apply again."""
    from contest_core.desk.models import changeability

    link = changeability.strike(open_desk(), relation, struck=False)
    typer.echo(Text("describing.relation.restored", relation=link.words))


@fields.command()
def confirm(home: options.Home = None) -> None:
    """Confirm the description as it stands, and log that."""
    from contest_core.desk.models import changeability

    names = changeability.confirm(open_desk())
    typer.echo(Text("describing.confirm.done", n=len(names)) if names else Text("describing.confirm.complete"))
