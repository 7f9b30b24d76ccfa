"""Environment variables that take the place of settings: `CONTEST_MAIL_HOST` for `host` under `[mail]`."""

import json
import os
from collections.abc import Iterator, Mapping, MutableMapping
from dataclasses import dataclass
from typing import Any, TypeVar, get_origin

import pydantic

from contest_core.errors import InputError
from contest_core.schema.frozen import reason
from contest_core.wording import Text

M = TypeVar("M", bound=pydantic.BaseModel)


@dataclass(frozen=True)
class Overridable:
    key: str
    #: The table of `settings.toml` that holds it. Empty is the top of the file.
    group: str = ""
    is_list: bool = False

    @property
    def name(self) -> str:
        if self.group:
            return f"{self.group}.{self.key}"
        return self.key

    @property
    def variable(self) -> str:
        return "CONTEST_" + self.name.replace(".", "_").upper()

    def value_in(self, settings: pydantic.BaseModel) -> object:
        holder = getattr(settings, self.group) if self.group else settings
        return getattr(holder, self.key)

    def table_in(self, document: Mapping[str, Any]) -> Mapping[str, Any]:
        if self.group:
            return document.get(self.group, {})
        return document

    def put(self, document: MutableMapping[str, Any], value: object) -> None:
        if self.group:
            document[self.group] = {**self.table_in(document), self.key: value}
        else:
            document[self.key] = value

    def remove(self, document: MutableMapping[str, Any]) -> None:
        if not self.group:
            document.pop(self.key, None)
        elif self.group in document:
            document[self.group] = {key: value for key, value in document[self.group].items() if key != self.key}


def every_setting(kind: type[pydantic.BaseModel]) -> Iterator[Overridable]:
    for name, field in kind.model_fields.items():
        if isinstance(field.default, pydantic.BaseModel):
            for key in type(field.default).model_fields:
                yield Overridable(key, group=name)
        else:
            yield Overridable(name, is_list=get_origin(field.annotation) is tuple)


def in_environment(kind: type[pydantic.BaseModel]) -> list[Overridable]:
    """The settings whose variable is set. An empty variable counts as unset."""
    return [setting for setting in every_setting(kind) if os.environ.get(setting.variable)]


def applied(settings: M) -> M:
    """`settings` with the environment's values. They go in one at a time, so that a fault names its variable."""
    kind = type(settings)
    for setting in in_environment(kind):
        document = settings.model_dump(exclude_unset=True)
        setting.put(document, _value(setting))
        try:
            settings = kind.model_validate(document)
        except pydantic.ValidationError as error:
            faults = [Text("common.at", place=setting.variable, fault=reason(fault)) for fault in error.errors()]
            raise InputError(*faults) from None
    return settings


def _value(setting: Overridable) -> object:
    text = os.environ[setting.variable]
    if not setting.is_list:
        return text
    try:
        return json.loads(text)
    except ValueError:
        raise InputError(Text("workspace.override-not-json", variable=setting.variable)) from None
