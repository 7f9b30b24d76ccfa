"""`contest notices`."""

import re
from collections.abc import Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Annotated

import typer

from contest_core.cli import options
from contest_core.cli.common import ProgressBar, open_desk, warn
from contest_core.cli.options import repeated
from contest_core.errors import InputError
from contest_core.wording import Text


def notices(
    out: Annotated[Path, typer.Option(metavar="FILE", help="A PDF. Over 200 notices go to numbered files beside it.")],
    refused: Annotated[bool, typer.Option("--refused", help="Every stored refusal that has had no notice.")] = False,
    again: Annotated[bool, typer.Option("--again", help="With --refused: also those that have had one.")] = False,
    application: Annotated[list[str] | None, repeated("ID", "One refusal.")] = None,
    language: options.Language = None,
    home: options.Home = None,
) -> None:
    """Issue refusal notices for printing, each with its access code. If it is stopped, run it again for the rest."""
    from contest_core.desk.decisions import notices
    from contest_core.inquiry.request import known_language
    from contest_core.store.files import write

    if refused == bool(application):
        raise InputError(Text("commands.notices-need-one-source"))
    if out.exists() and not (out.is_file() and out.suffix.lower() == ".pdf"):
        raise InputError(Text("commands.no-pdf", file=out))
    desk = open_desk()
    wanted = application or notices.waiting(desk, again=again)
    if not wanted:
        warn([Text("commands.no-notice-due")])
        return
    is_large = len(wanted) > notices.PER_RUN
    files = _numbered_beside(out) if is_large else iter([out])
    progress = ProgressBar("notices")
    remarks: dict[str, None] = {}
    dealt_with = 0
    written = 0
    if is_large:
        progress(0, len(wanted))
    for run, content in notices.with_pdfs(notices.runs(desk, wanted, known_language(language))):
        if run.made:
            file = next(files)
            if file.exists():  # it may not have been printed, and its notices count as given
                earlier = next(_numbered_beside(out.with_stem(f"{out.stem}-earlier")))
                file.rename(earlier)
                warn([Text("commands.notices-moved", file=file, earlier=earlier)])
            notices.issue(desk, run.made, partial(write, file, content))
            typer.echo(Text("commands.notices-written", n=len(run.made), file=file))
        remarks |= dict.fromkeys(run.remarks)
        written += len(run.made)
        dealt_with += run.size
        if is_large:
            progress(dealt_with, len(wanted))
    if not written:
        raise InputError(*remarks)
    warn(remarks)


def _numbered_beside(out: Path) -> Iterator[Path]:
    """After those that are there, which may not have been printed yet."""
    pattern = re.compile(rf"{re.escape(out.stem)}-(\d{{3,}}){re.escape(out.suffix)}")
    taken = [int(found[1]) for file in out.parent.glob("*") if (found := pattern.fullmatch(file.name))]
    for number in count(max(taken, default=0) + 1):
        yield out.with_stem(f"{out.stem}-{number:03d}")
