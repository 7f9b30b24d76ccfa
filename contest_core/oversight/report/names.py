"""What the rows of a table are called."""

from collections.abc import Mapping
from typing import get_args

from contest_core.oversight.report.cases import Cases
from contest_core.oversight.report.withholding import UNKNOWN, Line
from contest_core.store.queue import MainGround
from contest_core.wording import Text


def _of(line: Line, names: Mapping[str, str]) -> str:
    if line.group is None:
        return Text("committee.small-groups")
    name = names.get(line.group, line.group)
    return Text("committee.with-small-groups", group=name) if line.pooled else name


def group(line: Line) -> str:
    return _of(line, {UNKNOWN: Text("committee.not-stored")})


def ground(line: Line) -> str:
    grounds: tuple[MainGround, ...] = get_args(MainGround)
    return _of(line, {name: Text(f"verdict.ground.{name}") for name in grounds})


def officer(line: Line, cases: Cases) -> str:
    names = {UNKNOWN: str(Text("committee.officer-erased"))}
    for username, name in cases.officers.items():
        has_namesake = list(cases.officers.values()).count(name) > 1
        names[username] = Text("committee.officer", name=name, username=username) if has_namesake else name
    return _of(line, names)
