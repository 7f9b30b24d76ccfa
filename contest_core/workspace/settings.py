"""The lender's choices, from `settings.toml` in the workspace and the environment. Every one has a default."""

import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal
from zoneinfo import available_timezones

import pydantic

from contest_core.cases import Lender
from contest_core.cases.deadlines import Deadlines
from contest_core.cases.disclosure import Disclosure
from contest_core.datasets.description import read_toml
from contest_core.datasets.files import read_bytes
from contest_core.errors import InputError
from contest_core.judging.grounds.standards import Standards
from contest_core.schema import Frozen, Schema, parse_as
from contest_core.store.files import write
from contest_core.wording import Text
from contest_core.workspace import overrides

Mode = Literal["demo", "desk"]
ADDRESS = r"[A-Za-z0-9_%+'-]+(\.[A-Za-z0-9_%+'-]+)*@[A-Za-z0-9-]+(\.[A-Za-z0-9-]+)*"


class Mail(Frozen):
    """Without a host, no mail is offered, and what was written waits."""

    host: str = pydantic.Field(default="", pattern=r"^[\w.:-]*$")
    port: int = pydantic.Field(default=587, ge=1, le=65535)
    security: Literal["starttls", "tls", "none"] = "starttls"
    #: The password is in CONTEST_MAIL_PASSWORD.
    username: str = ""
    sender: str = "contest@localhost"

    @pydantic.field_validator("sender")
    @classmethod
    def _is_address(cls, sender: str) -> str:
        if not re.fullmatch(ADDRESS, sender):
            raise ValueError(Text("desk.bad-email", email=sender))
        return sender


class Settings(Standards):
    mode: Mode = "demo"
    #: Empty is a SQLite file in the workspace.
    database_url: str = pydantic.Field(default="", repr=False)
    #: Decides on which day a case is received. Empty is the server's.
    time_zone: str = ""
    #: How many different what-if queries an applicant may ask about one decision, at the desk.
    what_if_limit: int = pydantic.Field(default=100, ge=0)
    code_days: int = pydantic.Field(default=90, ge=1, le=3650)
    session_hours: float = pydantic.Field(default=8, gt=0, le=720)
    #: Where applicants reach Contest, for links in notices and mail.
    public_url: str = ""
    #: Of notices, where the decision names none.
    language: str = "en"
    #: For each key.
    requests_per_minute: int = pydantic.Field(default=1200, ge=10)
    require_second_factor: bool = False
    #: Closed cases are erased after this long. With 0 they are kept.
    retention_months: int = pydantic.Field(default=0, ge=0, le=360)
    #: The same for decisions that nobody has disputed.
    undisputed_retention_months: int = pydantic.Field(default=0, ge=0, le=360)
    mail: Mail = Mail()
    lender: Lender = Lender()
    deadlines: Deadlines = Deadlines()
    disclosure: Disclosure = Disclosure()

    @pydantic.field_validator("public_url")
    @classmethod
    def _is_an_address(cls, url: str) -> str:
        if not re.fullmatch(r"(https?://[^\s?#]+)?", url):
            raise ValueError(Text("workspace.no-address"))
        return url

    @pydantic.field_validator("time_zone")
    @classmethod
    def _known(cls, name: str) -> str:
        if name and name not in available_timezones():
            raise ValueError(Text("workspace.no-time-zone", name=name))
        return name


def load_settings(path: Path) -> Settings:
    """The settings in force: the file's, unless an environment variable overrides them."""
    written = read_toml(read_bytes(path) if path.exists() else b"", path.name)
    return overrides.applied(parse_as(Settings, written, path.name))


def overridden() -> list[overrides.Overridable]:
    return overrides.in_environment(Settings)


def change_settings(path: Path, schema: Schema, changes: Mapping[str, Any]) -> None:
    """Check the result before writing it. The file keeps its comments, and its own value of an overridden setting."""
    import tomlkit

    document = tomlkit.parse(path.read_text("utf-8-sig") if path.exists() else "")
    written = document.unwrap()
    wanted = parse_as(Settings, {**written, **changes})
    for rule in wanted.adopted_rules:
        rule.checked(schema)
    _refuse_overridden(changes, wanted)
    document.update(_without_overridden(changes, written))
    write(path, tomlkit.dumps(document).encode())


def _refuse_overridden(changes: Mapping[str, Any], wanted: Settings) -> None:
    """Such a change would have no effect. A form may send back the value that it showed."""
    in_force = overrides.applied(wanted)
    for setting in overridden():
        is_given = setting.key in setting.table_in(changes)
        if is_given and setting.value_in(wanted) != setting.value_in(in_force):
            raise InputError(Text("workspace.overridden", name=setting.name, variable=setting.variable))


def _without_overridden(changes: Mapping[str, Any], written: Mapping[str, Any]) -> dict[str, Any]:
    kept = dict(changes)
    for setting in overridden():
        setting.remove(kept)
        table = setting.table_in(written)
        if setting.group in kept and setting.key in table:  # a changed table replaces the file's whole table
            setting.put(kept, table[setting.key])
    return kept
