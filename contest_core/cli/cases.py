"""`contest cases`, `verify`, `backup` and `restore`."""

from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from contest_core.cli import options
from contest_core.cli.common import ProgressBar, group, open_desk, print_rows
from contest_core.errors import InputError
from contest_core.wording import Text

if TYPE_CHECKING:
    from contest_core.desk import Desk
    from contest_core.store.verification import Verification

cases = group("cases", "Look at the queue, or fill it with demo cases.")


@cases.command()
def seed(
    count: Annotated[int, typer.Option(metavar="N", help="How many to add.")] = 12, home: options.Home = None
) -> None:
    """File demo cases, each from a real assessment, and print their references."""
    from contest_core.desk.casework import seeding

    for case in seeding.seed(open_desk(), count, ProgressBar("seeding")):
        typer.echo(case.reference)


@cases.command("list")
def list_cases(as_json: options.Json = False, home: options.Home = None) -> None:
    """List all cases, by due date."""
    from contest_core.desk.casework import downloads
    from contest_core.store.queue import Filter

    rows = downloads.queue_rows(open_desk(), Filter(show="all"))
    print_rows(rows, as_json, ["reference", "status", "due", "strength", "assignee", "name"], Text("commands.no-cases"))


@cases.command()
def erase(
    application: Annotated[str, typer.Option(metavar="ID", help="The lender's id of the application.")],
    home: options.Home = None,
) -> None:
    """Erase a decision and all cases about it, for good."""
    from contest_core.desk.upkeep import admin

    admin.erase_application(open_desk(), application)


def verify(
    receipt: Annotated[
        list[str] | None,
        typer.Option(metavar="HASH", help="A head from earlier, which must be in the log. Repeatable."),
    ] = None,
    home: options.Home = None,
) -> None:
    """Check that no log entry, case, attachment or letter was altered or removed, and print the log's head."""
    from contest_core.desk.upkeep import admin

    _report(admin.verify(_desk_in_use(), receipt or ()))


def backup(
    file: Annotated[Path | None, typer.Argument(help="The ZIP file to write. Default: a dated name here.")] = None,
    home: options.Home = None,
) -> None:
    """Save cases, attachments, accounts, settings, data and models. The app may keep running."""
    from contest_core.desk.upkeep import admin

    file = file or Path(f"contest-backup-{datetime.now():%Y-%m-%d-%H%M%S}.zip")
    admin.back_up(_desk_in_use(), file)
    typer.echo(file)


def restore(file: Annotated[Path, typer.Argument(help="A backup.")], home: options.Home = None) -> None:
    """Fill a new workspace from a backup, and verify it."""
    from contest_core.desk.upkeep import admin

    _report(admin.restore(open_desk(), file))


def _desk_in_use() -> "Desk":
    from contest_core.workspace.folder import home_path

    if not home_path().is_dir():
        raise InputError(Text("commands.no-workspace", path=home_path()))
    (desk := open_desk()).workspace.require_records()
    return desk


def _report(result: "Verification") -> None:
    for line in result.faults or [Text("commands.intact", extent=result.extent)]:
        typer.echo(line)
    typer.echo(Text("commands.head", head=result.head))
    if result.faults:
        raise typer.Exit(1)
