"""Widgets that show the draft and write straight back to it, so that a reload loses nothing."""

import hashlib
import re
import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any

import streamlit as st

from contest_core.desk.casework.notepad import Notepad
from contest_core.errors import InputError, UnavailableError
from contest_core.schema import Field, Value, cells
from contest_core.schema.cells import readings
from contest_core.ui.blocks import about, plain, refusal, say
from contest_core.wording import Text, languages, number, worded
from contest_core.wording.catalogue import marks

BLANK = "blank"
_CLEAR = "(clear)"


@dataclass
class _Control:
    """One life of a bound widget in the browser. It ends when anything but the person changes what it should show."""

    key: str
    shown: Any
    stored: Any
    save: Callable[[Any], object]
    #: The text of each option, which is what the browser sends back.
    names: dict[Any, str]


def attempt(key: str, action: Callable[..., object], *arguments: Any) -> None:
    """Run a change from a callback, and keep its refusal for `show_refusal`."""
    try:
        action(*arguments)
    except (InputError, UnavailableError) as error:
        st.session_state[f"refused-{key}"] = error
    else:
        st.session_state.pop(f"refused-{key}", None)


def show_refusal(key: str, headline: str = "") -> None:
    if error := st.session_state.pop(f"refused-{key}", None):
        refusal(error, headline)


def refused_boxes() -> list[str]:
    """The keys of the boxes on this page that hold text which could not be saved."""
    return [key for key in st.session_state.get("bound", {}) if f"refused-{key}" in st.session_state]


def forget_refusals() -> None:
    for key in refused_boxes():
        del st.session_state[f"refused-{key}"]


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, save: Callable[[Any], object], **options: Any
) -> None:
    """Draw a widget that holds `value`. A menu's `options` may map each to its name. Refused text stays to be mended.

    Streamlit sends a value set through the session only once. A control that misses it, because its script is late or
    the next run came first, reports its default as if the person had chosen that. So the value is always the widget's
    default, and a value that the person did not enter gets a new widget.
    """
    state = st.session_state
    refused = f"refused-{key}"
    typed = widget in (st.text_input, st.text_area)
    controls: dict[str, _Control] = state.setdefault("bound", {})
    old = controls.get(key)
    if not old or old.key not in state or old.stored != value:
        state.pop(refused, None)
    if isinstance(menu := options.get("options"), dict):
        options |= {"options": list(menu), "format_func": menu.get}
    name = options.get("format_func", str)
    names = {option: worded(name(option)) for option in options.get("options", ())}
    if names:
        options["format_func"] = names.get
    if widget in (st.selectbox, st.multiselect):
        options.setdefault("placeholder", Text("shell.choose"))
    if old and typed and refused in state:
        life = old.key
        shown = old.shown
    elif old and _still_shows(old, value, names):
        life = old.key
        shown = value
    else:
        life = f"{key}#{secrets.token_hex(4)}"
        shown = value
    shown = widget(plain(label), key=life, on_change=save_changes, **options | _start(widget, shown, names, options))
    controls.pop(key, None)
    controls[key] = _Control(life, shown, value, save, names)
    if refused in state:
        refusal(state[refused])
        if not typed:
            del state[refused]


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _still_shows(control: _Control, value: Any, names: dict[Any, str]) -> bool:
    def texts(chosen: Any, names: dict[Any, str]) -> set[tuple[Any, str | None]]:
        return {(each, names.get(each)) for each in _listed(chosen)}

    return texts(control.shown, control.names) == texts(value, names)


def _start(widget: Callable[..., Any], value: Any, names: dict[Any, str], options: dict[str, Any]) -> dict[str, Any]:
    """The arguments that make `value` the default. `index=None` asks for a menu that can be cleared again."""
    if widget in (st.multiselect, st.segmented_control):
        return {"default": [each for each in _listed(value) if each in names]}
    if widget not in (st.selectbox, st.radio):
        return {"value": value}
    if value not in names:
        return {"index": None}
    if options.get("index", 0) is None:  # Streamlit offers no way to clear a menu that has a default
        names = names | {_CLEAR: Text("shell.clear-choice")}
    return {"index": list(names).index(value), "options": list(names), "format_func": names.get}


def save_changes() -> None:
    """Save what has changed in any bound widget.

    Streamlit cuts a callback off when the next click arrives, and does not call it again. So each run calls this too.
    """
    state = st.session_state
    controls: dict[str, _Control] = state.get("bound", {})
    for key, control in list(controls.items()):
        if control.key not in state:
            del controls[key]
        elif (value := state[control.key]) != control.shown:
            control.shown = value  # nothing between this and the save can be cut off
            if control.names and value == _CLEAR:
                value = None
            attempt(key, control.save, value)


def noted(widget: Callable[..., Any], label: str, pad: Notepad, key: str, default: Any = "", **options: Any) -> Any:
    """A widget whose value lives in a notepad."""
    bound(widget, label, f"{pad.reference} {key}", pad.get(key, default), partial(pad.put, key), **options)
    if widget == st.number_input and default is None and pad.get(key, None) is not None:  # it cannot be emptied by hand
        clear = about(Text("shell.clear-number"), label)
        st.button(clear, key=f"clear {key}", type="tertiary", on_click=pad.put, args=[key, None])
    return pad.get(key, default)


@contextmanager
def refusing(headline: str = "") -> Iterator[None]:
    """Show why the block was refused, and go on with the page."""
    try:
        yield
    except (InputError, UnavailableError) as error:
        refusal(error, headline or Text("shell.not-done"))


def in_address(name: str, known: Collection[str]) -> str:
    """Which of `known` the page is about: the one in the address, or the one last shown, or else the first."""
    last = f"last {name} in the address"
    wishes = st.query_params.get(name, ""), st.session_state.get(last, ""), *known
    chosen = next(each for each in wishes if each in known)
    st.session_state[last] = chosen
    return chosen


def confirmed(label: str, warning: str, confirmation: str, target: str) -> bool:
    """A step that cannot be undone takes a second click.

    A yes answers one question. If the target, the warning or the page's address changes, the box closes, and a click
    that was already on its way does nothing.
    """
    question = f"{label} {warning} {sorted(st.query_params.to_dict().items())}"
    key = f"{target}#{hashlib.sha256(question.encode()).hexdigest()[:8]}"
    with st.popover(label, key=key):
        say(warning)
        return st.button(confirmation, key=f"confirm {key}", type="primary")


def as_text(value: Value) -> str:
    return "" if value is None else str(value)


def as_read(text: str) -> str:
    """A number that is kept with a decimal point, as this visitor writes it."""
    if languages.current() == languages.ENGLISH:
        return text
    if text == BLANK:
        return Text("shell.blank")
    if re.fullmatch(r"-?\d+\.\d+", text):
        return number(text)
    return text


def as_meant(typed: str, field: Field) -> str:
    """Where this visitor's decimal mark makes a number of it, that number, spelled so that it has one reading."""
    if languages.current() == languages.ENGLISH:
        return typed
    mark = "," if marks(languages.current())[0] == "," else "."
    if (found := readings(cells.as_text(typed), mark, worded(field.unit)).get(mark)) is not None:
        return re.sub(r"\.\d{3}$", r"\g<0>0", repr(found).removesuffix(".0"))
    return BLANK if typed.strip("() ").casefold() == Text("shell.blank").strip("()").casefold() else typed


def value_input(
    field: Field,
    label: str,
    key: str,
    text: str,
    save: Callable[[Any], object],
    *,
    empty: str = "",
    blank: str = "",
    **options: Any,
) -> None:
    """A menu for a level, or a box for a number. A box takes the digits as typed, and rounds nothing."""
    codes = [Text("shell.special-code", code=c.code, label=c.label) for c in field.special if c.label != c.code]
    if note := " ".join(
        filter(None, [worded(field.note), *codes])
    ):  # a tooltip, unlike a label, would make a heading of "# of loans"
        options.setdefault("help", re.sub(r"^(\d+(?=[.)])|(?=[#>+-]))", r"\1\\", plain(note)))
    if not field.levels:
        label = Text("shell.label-with-unit", label=label, unit=field.unit) if field.unit else label
        hint = (blank or Text("shell.number-or-blank")) if field.may_be_blank else None
        shown = as_read(text)
        bound(
            st.text_input,
            label,
            key,
            shown,
            lambda typed: save(as_meant(typed, field)),
            max_chars=40,
            placeholder=worded(hint),
            **options,
        )
        return
    names = {level.code: level.label for level in field.levels}
    if field.may_be_blank:
        names[BLANK] = Text("shell.blank")
    chosen = text if text in names else None
    empty = empty or Text("shell.choose")
    options |= {"options": names, "index": None, "placeholder": empty}
    bound(st.selectbox, label, key, chosen, save, **options)
