"""`contest report`."""

from pathlib import Path
from typing import Annotated

import typer

from contest_core.cli import options
from contest_core.cli.common import ProgressBar, open_desk, print_lines
from contest_core.wording import Text


def report(
    out: Annotated[Path, typer.Option(metavar="FILE", help="The PDF. Its tables go beside it as CSV.")],
    start: Annotated[str | None, typer.Option("--from", metavar="DAY", help="The first day, as 2026-01-01.")] = None,
    end: Annotated[str | None, typer.Option("--to", metavar="DAY", help="The last day, which is included.")] = None,
    product: Annotated[str | None, typer.Option(metavar="NAME", help="Only this product. Default: all.")] = None,
    home: options.Home = None,
) -> None:
    """Report on a period's real decisions and disputes, for a risk committee or a supervisor."""
    from contest_core.oversight import reporting
    from contest_core.oversight.report.scope import Scope

    scope = Scope.read(start, end, product)
    made, (_, *tables) = reporting.to_files(open_desk(), scope, out, ProgressBar("auditing"))
    print_lines(Text("committee.finding", title=title, finding=finding) for title, finding in made.findings.items())
    print_lines([Text("committee.written", file=out, count=len(tables))])
