"""The server's side of `assets/boxes.js`, which sees to it that no text box loses what was typed in it."""

import pydantic
import streamlit as st

from contest_core.paths import ASSETS
from contest_core.store.chain import digest
from contest_core.ui import blocks

_CARRIER = "carried edits"
_HIDDEN = "<style>.st-key-boxes, :has(> .st-key-boxes) { display: none !important }</style>"


class Edit(pydantic.BaseModel):
    text: str
    #: Tells it from the other edits of the same box.
    turn: int


_EDITS = pydantic.TypeAdapter(dict[str, Edit])


def install(owner: str) -> None:
    """Call it outside the page, after saving changes. The tab forgets its edits when the `owner` changes.

    When a page is left, the browser sends the values of no widget in it. The carrier stands outside, and is sent.
    """
    st.html(_HIDDEN)
    taken = [f"{life}:{turn}" for life, turn in list(receipts().items())]
    with st.sidebar.container(key="boxes"):
        st.text_input(_CARRIER, key=_CARRIER, on_change="ignore", autocomplete="off")
        st.html(blocks.tag("span", data_owner=digest(f"boxes of {owner}"), data_taken=" ".join(taken)))
        st.html(f"<script>{(ASSETS / 'boxes.js').read_text()}</script>", unsafe_allow_javascript=True)


def carried() -> dict[str, Edit]:
    """What the bound boxes held when the browser last spoke, by their lives. Some of it is half typed."""
    try:
        return _EDITS.validate_json(st.session_state.get(_CARRIER) or "{}")
    except pydantic.ValidationError:
        return {}


def receipts() -> dict[str, int]:
    """For each life, the turn of the last edit that the server has taken. The tab need keep that one no longer."""
    return st.session_state.setdefault("taken edits", {})
