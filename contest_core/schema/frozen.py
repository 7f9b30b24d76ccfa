"""The immutable types that are read from files or stored, and what to say when data does not fit one."""

from collections.abc import Mapping
from typing import Annotated, Any, TypeAlias, TypeVar

import pydantic

from contest_core.errors import InputError
from contest_core.wording import Label, Text, worded
from contest_core.wording.text import from_data, to_data

M = TypeVar("M", bound=pydantic.BaseModel)
#: One of a `ValidationError`'s errors.
Fault: TypeAlias = Mapping[str, Any]

#: pydantic's types of fault that have an entry under their own name, and those that share one.
_NAMED = {"missing", "extra_forbidden", "literal_error", "string_pattern_mismatch", "string_too_long", "too_long"}
_NAMED |= {"greater_than", "greater_than_equal", "less_than", "less_than_equal", "finite_number"}
_ENTRIES = {name: name for name in _NAMED} | {
    **dict.fromkeys(("float_type", "float_parsing"), "number"),
    **dict.fromkeys(("int_type", "int_parsing", "int_from_float"), "integer"),
    **dict.fromkeys(("bool_type", "bool_parsing"), "flag"),
    **dict.fromkeys(("tuple_type", "list_type"), "list"),
    **dict.fromkeys(("dict_type", "model_type"), "table"),
    "string_type": "text",
}


def _as_text(data: object, check: pydantic.ValidatorFunctionWrapHandler) -> Any:
    try:
        text = from_data(data)
    except (LookupError, OSError, TypeError, ValueError):  # edited by hand
        raise ValueError(Text("common.invalid.message")) from None
    return text if isinstance(text, Text | Label) else check(data)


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
        raise InputError(*(problem(fault, source) for fault in error.errors())) from None


def problem(fault: Fault, source: str) -> str:
    place = " ".join(str(part + 1) if isinstance(part, int) else part for part in fault["loc"])
    keys = [part for part in fault["loc"] if isinstance(part, str)]
    if keys and not source:
        return Text("common.at-key", place=place, name=keys[-1].replace("_", " ").capitalize(), fault=reason(fault))
    placed = Text("common.at", place=place, fault=reason(fault)) if place else reason(fault)
    return Text("common.at", place=source, fault=placed) if source else placed


def reason(fault: Fault) -> str:
    """pydantic's own messages speak of Python's types, and serve only for a fault that has no entry."""
    context = fault.get("ctx", {})
    if fault["type"] == "value_error":
        return next((part for part in context["error"].args if isinstance(part, Text)), str(context["error"]))
    if context.get("min_length") == 1:
        return Text("common.invalid.empty")
    entry = _ENTRIES.get(fault["type"])
    return Text(f"common.invalid.{entry}", **context) if entry else str(fault["msg"])
