"""The immutable types that are read from files or stored, and what to say when data does not fit one."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal, TypeAlias, TypeVar, get_args

import pydantic

from contest_core.errors import InputError
from contest_core.wording import Label, Text, worded
from contest_core.wording.text import from_data, to_data

M = TypeVar("M", bound=pydantic.BaseModel)
#: One of a `ValidationError`'s errors.
Fault: TypeAlias = Mapping[str, Any]

_MOST_FAULTS = 500
_LONGEST_KEY = 100
#: The entries under `common.invalid`.
_Entry = Literal[
    "extra_forbidden",
    "finite_number",
    "flag",
    "greater_than",
    "greater_than_equal",
    "integer",
    "less_than",
    "less_than_equal",
    "list",
    "literal_error",
    "missing",
    "number",
    "string_pattern_mismatch",
    "string_too_long",
    "table",
    "text",
    "too_long",
]
#: pydantic's types of fault that share an entry. The others that have one give it their own name.
_SHARED: dict[str, _Entry] = {
    "float_type": "number",
    "float_parsing": "number",
    "int_type": "integer",
    "int_parsing": "integer",
    "int_from_float": "integer",
    "bool_type": "flag",
    "bool_parsing": "flag",
    "tuple_type": "list",
    "list_type": "list",
    "dict_type": "table",
    "model_type": "table",
    "string_type": "text",
}
_ENTRIES: dict[str, _Entry] = {name: name for name in get_args(_Entry)} | _SHARED


def _as_text(data: object, check: pydantic.ValidatorFunctionWrapHandler) -> Any:
    try:
        text = from_data(data)
    except (LookupError, OSError, TypeError, ValueError):  # edited by hand
        raise ValueError(Text("common.invalid.message")) from None
    if isinstance(text, Text | Label):
        return text
    return check(data)


#: In a stored type: a `Text`, or a plain string. With the context STORING a `Text` is dumped as its code and values.
STORING = "storing"
Worded: TypeAlias = Annotated[
    str,
    pydantic.WrapValidator(_as_text),
    pydantic.PlainSerializer(lambda text, info: to_data(text) if info.context == STORING else str(worded(text))),
]


#: In a description: words of the lender's that may have a translation.
Translatable: TypeAlias = Annotated[str, pydantic.AfterValidator(Label)]


class Frozen(pydantic.BaseModel):
    model_config = pydantic.ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False, defer_build=True)


def parse_as(kind: type[M], data: Any, source: str = "") -> M:
    """Validate `data`, and report each fault by its place in `source`."""
    try:
        return kind.model_validate(data)
    except pydantic.ValidationError as error:
        raise InputError(*(problem(fault, source) for fault in error.errors()[:_MOST_FAULTS])) from None


def problem(fault: Fault, source: str) -> str:
    place = " ".join(str(part + 1) if isinstance(part, int) else part[:_LONGEST_KEY] for part in fault["loc"])
    keys = [part[:_LONGEST_KEY] for part in fault["loc"] if isinstance(part, str)]
    if keys and not source:
        return Text("common.at-key", place=place, name=keys[-1].replace("_", " ").capitalize(), fault=reason(fault))
    told = reason(fault)
    for where in filter(None, (place, source)):
        told = Text("common.at", place=where, fault=told)
    return told


def reason(fault: Fault) -> str:
    """pydantic's own messages speak of Python's types, and serve only for a fault that has no entry."""
    context = fault.get("ctx", {})
    if fault["type"] == "value_error":
        return next((part for part in context["error"].args if isinstance(part, Text)), str(context["error"]))
    if context.get("min_length") == 1:
        return Text("common.invalid.empty")
    entry = _ENTRIES.get(fault["type"])
    if entry:
        return Text(f"common.invalid.{entry}", **context)
    return str(fault["msg"])
