"""The description as its file, and the way back from one that is broken."""

import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.models import past_loans
from contest_core.errors import InputError, shown
from contest_core.ui import blocks
from contest_core.ui.inputs import refusing
from contest_core.wording import Text


def is_sound(desk: Desk) -> bool:
    """If it is not, say why, and offer to mend it."""
    try:
        _ = desk.workspace.described
    except InputError as error:
        still = Text("describing.broken.still-works")
        blocks.banner("error", Text("describing.broken.headline"), *shown(error), still)
        earlier = desk.workspace.descriptions
        if earlier and st.button(Text("describing.broken.go-back"), type="primary"):
            with refusing():
                past_loans.describe(desk, earlier[-1].as_toml())
                st.rerun()
        editor(desk)
        return False
    return True


def editor(desk: Desk) -> None:
    """Here the file's own keys are what an error has to name."""
    text = desk.workspace.description.read_text("utf-8-sig", "replace")
    with st.form("description", border=False):
        typed = st.text_area("dataset.toml", text, height=400, key=f"description-{hash(text)}")
        sent = st.form_submit_button(Text("describing.file.save"))
    if sent:
        headline = Text("describing.file.not-saved")
        with refusing(headline):
            try:
                past_loans.describe(desk, typed)
            except InputError as error:
                blocks.banner("error", headline, *shown(error))
            else:
                st.rerun()
