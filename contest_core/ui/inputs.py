"""Widgets that show the draft and write straight back to it, so that a reload loses nothing."""

import hashlib
import re
import secrets
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from threading import RLock
from typing import Any

import streamlit as st

from contest_core.desk.casework.notepad import Notepad
from contest_core.errors import InputError, UnavailableError
from contest_core.schema import Field, Value, cells
from contest_core.schema.cells import readings
from contest_core.ui import boxes
from contest_core.ui.blocks import plain, refusal, say
from contest_core.wording import Text, languages, number, worded
from contest_core.wording.catalogue import marks

BLANK = "blank"
_CLEAR = "(clear)"
_GONE = object()


@dataclass
class _Control:
    """One life of a bound widget in the browser. It ends when anything but the person changes what it should show."""

    name: str
    life: str
    shown: Any
    stored: Any
    save: Callable[[Any], object]
    #: The text of each option, which is what the browser sends back.
    names: dict[Any, str]
    #: Whether a person can type in it, and how many characters.
    takes_text: bool
    max_chars: int | None

    @property
    def key(self) -> str:
        return _key(self.name, self.life)


def _key(name: str, life: str) -> str:
    return f"{name}#{life}"


def _controls() -> dict[str, _Control]:
    return st.session_state.setdefault("bound", {})


def _refusals() -> dict[str, Exception]:
    """Streamlit may cut a run off at any use of its session state, but not at a use of this."""
    return st.session_state.setdefault("refusals", {})


def attempt(key: str, action: Callable[..., object], *arguments: Any) -> None:
    """Run a change from a callback, after what was typed before it, and keep its refusal for `show_refusal`."""
    save_changes()
    _run(_refusals(), key, partial(action, *arguments))


def _run(refusals: dict[str, Exception], key: str, action: Callable[[], object]) -> None:
    try:
        action()
    except (InputError, UnavailableError) as error:
        refusals[key] = error
    else:
        refusals.pop(key, None)


def show_refusal(key: str, headline: str = "") -> None:
    if error := _refusals().pop(key, None):
        refusal(error, headline)


def refused_boxes() -> list[str]:
    """The keys of the boxes on this page that hold text which could not be saved."""
    return [key for key in _controls() if key in _refusals()]


def forget_refusals() -> None:
    for key in refused_boxes():
        del _refusals()[key]


def bound(
    widget: Callable[..., Any], label: str, key: str, value: Any, save: Callable[[Any], object], **options: Any
) -> None:
    """Draw a widget that holds `value`. A menu's `options` may map each to its name. Refused text stays to be mended.

    Streamlit sends a value set through the session only once. A control that misses it, because its script is late or
    the next run came first, reports its default as if the person had chosen that. So the value is always the widget's
    default, and a value that the person did not enter gets a new widget.
    """
    typed = widget in (st.text_input, st.text_area)
    controls = _controls()
    refusals = _refusals()
    old = controls.get(key)
    if not old or old.key not in st.session_state or old.stored != value:
        refusals.pop(key, None)
    if isinstance(menu := options.get("options"), dict):
        options |= {"options": list(menu), "format_func": menu.get}
    name = options.get("format_func", str)
    names = {option: worded(name(option)) for option in options.get("options", ())}
    if names:
        options["format_func"] = names.get
    if widget in (st.selectbox, st.multiselect):
        options.setdefault("placeholder", Text("shell.choose"))
    if old and typed and key in refusals:
        life = old.life
        shown = old.shown
    elif old and _still_shows(old, value, names):
        life = old.life
        shown = value
    else:
        life = secrets.token_hex(4)
        shown = value
    options |= _start(widget, shown, names, options)
    shown = widget(plain(label), key=_key(key, life), on_change=save_changes, **options)
    takes_text = typed and not options.get("disabled")
    controls.pop(key, None)
    controls[key] = _Control(key, life, shown, value, save, names, takes_text, options.get("max_chars"))
    if error := refusals.get(key):
        refusal(error)
        if not typed:
            refusals.pop(key, None)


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
    """Save what has changed in any bound widget, and what a box held when it left the screen.

    Streamlit cuts a callback off when the next click arrives, and does not call it again. So each run calls this too.
    The next run starts at once in a thread of its own, and the lock makes it wait for a save that is under way.
    """
    state = st.session_state
    controls = _controls()
    refusals = _refusals()
    carried = boxes.carried()
    receipts = boxes.receipts()
    with state.setdefault("saving", RLock()):
        for key, control in list(controls.items()):
            edit = carried.get(control.life)
            value = state.get(control.key, _GONE)
            if value is not _GONE:
                _save(control, value, refusals)
            elif edit and control.takes_text:
                _save(control, edit.text[: control.max_chars], refusals)
            if edit and edit.text == control.shown:
                receipts[control.life] = edit.turn
            if value is _GONE:
                controls.pop(key, None)


def _save(control: _Control, value: Any, refusals: dict[str, Exception]) -> None:
    if value == control.shown:
        return
    control.shown = value  # nothing between this and the save can be cut off
    if control.names and value == _CLEAR:
        value = None
    _run(refusals, control.name, partial(control.save, value))


def noted(widget: Callable[..., Any], label: str, pad: Notepad, key: str, default: Any = "", **options: Any) -> Any:
    """A widget whose value lives in a notepad."""
    bound(widget, label, f"{pad.reference} {key}", pad.get(key, default), partial(pad.put, key), **options)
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
    """Where this visitor's decimal mark makes a number of it, that number, spelled so that it has one reading.

    Three decimals in a field that has fewer, as in 4,000, may be thousands in another region's writing. Such text stays
    as it is, so that the field takes the only reading that fits it, or asks.
    """
    if languages.current() == languages.ENGLISH:
        return typed
    if typed.strip("() ").casefold() == Text("shell.blank").strip("()").casefold():
        return BLANK
    mark = "," if marks(languages.current())[0] == "," else "."
    found = readings(cells.as_text(typed), ".,", worded(field.unit))
    if mark not in found:
        return typed
    may_be_thousands = any(abs(other) > abs(found[mark]) for other in found.values())
    if may_be_thousands and field.decimals < 3:
        return f"{max(found.values(), key=abs):,.0f}".replace(",", mark)  # without a unit, which may be translated
    return re.sub(r"\.\d{3}$", r"\g<0>0", repr(found[mark]).removesuffix(".0"))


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
    note = " ".join(filter(None, [worded(field.note), *codes]))
    if note:  # a tooltip, unlike a label, would make a heading of "# of loans"
        options.setdefault("help", re.sub(r"^(\d+(?=[.)])|(?=[#>+-]))", r"\1\\", plain(note)))
    if not field.levels:
        if field.unit:
            label = Text("shell.label-with-unit", label=label, unit=field.unit)
        hint = None
        if field.may_be_blank:
            hint = blank or Text("shell.number-or-blank")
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
