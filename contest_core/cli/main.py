"""Results go to standard output, all else to standard error. Exit 1 is a failed check, and 2 is bad input."""

import os
import sys
import warnings
from collections.abc import Sequence
from contextlib import suppress
from typing import Annotated

import typer

from contest_core import __version__
from contest_core.cli import options
from contest_core.cli.access import codes, staff
from contest_core.cli.assess import assess, score
from contest_core.cli.cases import backup, cases, restore, verify
from contest_core.cli.common import warn
from contest_core.cli.connections import keys, outbox, webhooks
from contest_core.cli.data_and_models import init, models
from contest_core.cli.fairness import fairness
from contest_core.cli.fields import fields
from contest_core.cli.notices import notices
from contest_core.cli.portfolio import audit, decisions
from contest_core.cli.recourse import recourse
from contest_core.cli.report import report
from contest_core.cli.reproduce import reproduce
from contest_core.cli.serve import serve
from contest_core.cli.validate import validate
from contest_core.errors import InputError, UnavailableError
from contest_core.wording import Text
from contest_core.workers.garbage import collect_rarely
from contest_core.workspace import launch

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
for command in (
    serve,
    assess,
    score,
    init,
    audit,
    validate,
    report,
    codes,
    notices,
    verify,
    backup,
    restore,
    reproduce,
    fairness,
):
    app.command()(command)
for commands in (models, fields, decisions, cases, staff, keys, webhooks, outbox, recourse):
    app.add_typer(commands)


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(__version__)
        raise typer.Exit


Version = Annotated[bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")]


@app.callback()
def _contest(home: options.Home = None, version: Version = False) -> None:
    """Are there grounds to overturn a model's refusal of a loan?"""


def main(arguments: Sequence[str] | None = None) -> None:
    collect_rarely()
    # Contest's matrices are small, and its work goes to processes. Spare threads would only spin while they wait.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    with warnings.catch_warnings():
        warnings.filterwarnings("always", category=UserWarning, module="contest_core")  # such as a skipped row
        warnings.showwarning = lambda message, *_, **__: warn([message])
        try:
            app(arguments, prog_name="contest")
        except InputError as error:
            typer.echo(Text("commands.error", fault=str(error)), err=True)
            sys.exit(2)
        except UnavailableError as error:
            typer.echo(Text("commands.error", fault=str(error)), err=True)
            sys.exit(1)
        except OSError as error:
            cause = error.strerror or str(error)
            path = error.filename
            fault = Text("commands.file-error" if path else "commands.system-error", path=path, cause=cause)
            typer.echo(fault, err=True)
            sys.exit(1)
        finally:
            launch.home = launch.mode = launch.address = None
            _drop_unwritten_output()


def _drop_unwritten_output() -> None:
    """Or Python would try it again as it exits, and print a traceback."""
    try:
        sys.stdout.flush()
    except OSError:
        with suppress(OSError):
            sys.stdout.close()
