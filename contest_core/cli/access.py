"""`contest staff` and `contest codes`: who may enter the desk."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from contest_core.cli import options
from contest_core.cli.common import group, open_desk, print_table, warn
from contest_core.errors import InputError
from contest_core.wording import Text

if TYPE_CHECKING:
    from contest_core.desk.decisions.access_codes import Code

staff = group("staff", "Manage the accounts of officers, admins and auditors.")
Username = Annotated[str, typer.Argument(help="The name to sign in with.")]


def _password() -> str:
    """Never an option, which other users of the machine could read."""
    if sys.stdin.isatty():
        return typer.prompt(Text("commands.password"), hide_input=True, confirmation_prompt=True, err=True)
    return sys.stdin.readline().rstrip("\r\n")


@staff.command()
def add(
    username: Username,
    role: Annotated[Literal["officer", "admin", "auditor"], typer.Option()] = "officer",
    name: Annotated[str, typer.Option(help="The name that letters are signed with.")] = "",
    email: Annotated[str | None, typer.Option(help="Sign in through OIDC with this address, and no password.")] = None,
    home: options.Home = None,
) -> None:
    """Add an account. The password is asked for, or read from standard input."""
    from contest_core.desk.access import accounts

    desk = open_desk()
    password = None if email else _password()
    accounts.add(desk, username, role, name, password=password, email=email)


@staff.command()
def password(username: Username, home: options.Home = None) -> None:
    """Set a new password, and sign the account out everywhere."""
    from contest_core.desk.access import accounts

    accounts.set_password(open_desk(), username, _password())


@staff.command()
def disable(username: Username, home: options.Home = None) -> None:
    """Lock an account out at once."""
    from contest_core.desk.access import accounts

    accounts.set_active(open_desk(), username, False)


@staff.command()
def enable(username: Username, home: options.Home = None) -> None:
    """Let a disabled account in again."""
    from contest_core.desk.access import accounts

    accounts.set_active(open_desk(), username, True)


@staff.command()
def reset_factor(username: Username, home: options.Home = None) -> None:
    """Remove a lost second factor, and sign the account out everywhere."""
    from contest_core.desk.access import accounts

    accounts.reset_second_factor(open_desk(), username)


@staff.command("list")
def list_staff(home: options.Home = None) -> None:
    """List the accounts."""
    from contest_core.desk.access import accounts

    print_table(
        accounts.listing(open_desk()),
        ["username", "role", "active", "second_factor", "email", "name"],
        Text("commands.no-accounts"),
    )


def codes(
    row: Annotated[list[int] | None, options.repeated("N", "A row of the past applications.")] = None,
    applicant: Annotated[Path | None, typer.Option(metavar="FILE", help="A table of people, with ids.")] = None,
    application: Annotated[list[str] | None, options.repeated("ID", "A decision that is stored already.")] = None,
    refused: Annotated[bool, typer.Option("--refused", help="Every stored refusal that has no code yet.")] = False,
    reissue: Annotated[str | None, typer.Option(metavar="LIST", help="The unused codes of a lost list.")] = None,
    lists: Annotated[bool, typer.Option("--lists", "--batches", help="Only show the lists with unused codes.")] = False,
    model: options.Model = None,
    threshold: options.Threshold = None,
    labels: options.Labels = None,
    home: options.Home = None,
) -> None:
    """Print a new access code for each decision, as CSV. It replaces any earlier one."""
    from contest_core.desk.decisions import access_codes, code_lists, decision_files, stored_decisions
    from contest_core.inquiry.request import threshold_of
    from contest_core.workspace.people import lines_from

    with_a_value = [given is not None for given in (row, applicant, application, reissue)]
    if sum([*with_a_value, refused, lists]) != 1:
        raise InputError(Text("commands.codes-need-one-source"))
    desk = open_desk()
    names = list(dict.fromkeys(application or ()))
    if lists:
        rows = [code_list._asdict() for code_list in code_lists.listing(desk)]
        print_table(rows, code_lists.CodeList._fields, Text("commands.no-unused-list"))
        return
    if refused:
        names = access_codes.refused_without_code(desk)
        if not names:
            warn([Text("commands.no-refusal-without-code")])
    elif reissue is not None:
        names = code_lists.unused(desk, reissue)
    elif applicant:
        result = decision_files.import_decisions(
            desk, lines_from(applicant), source=applicant.name, model=model, threshold=threshold, labels=labels
        )
        warn(result.notes)
        if result.erased:
            warn([result.summary])
        names = [decided.application for decided in result.made if decided.outcome != "referred"]
    elif row is not None:
        deployment = desk.workspace.deployment(model)
        people = list(map(deployment.dataset.applicant, dict.fromkeys(row)))
        stored_decisions.record(desk, deployment, people, threshold_of(deployment, threshold))
        names = [person.id for person in people]
    access_codes.issue_codes(desk, names, only_first=refused, deliver=_print_codes)


def _print_codes(issued: "list[Code]") -> None:
    from contest_core.desk.decisions.access_codes import Code
    from contest_core.reports.spreadsheet import write_csv

    try:
        write_csv(sys.stdout, [Code._fields, *issued])
    except OSError:  # a closed pipe would else end the command without a word
        warn([Text("commands.codes-cut-off")])
        raise
