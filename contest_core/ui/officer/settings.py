"""The lender's settings, as forms."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from contest_core.desk import Desk, accounts, admin
from contest_core.errors import InputError
from contest_core.rules import ReasonRule, load_rules
from contest_core.ui import blocks
from contest_core.ui.inputs import refusing


def _save(desk: Desk, changes: Mapping[str, Any]) -> None:
    admin.configure(desk, changes)
    blocks.banner("yes", "Saved.", "Cases that are filed already keep their own deadlines and rules.")


def general(desk: Desk) -> None:
    now = desk.workspace.settings
    with st.form("settings"):
        st.header("In letters", anchor=False)
        lender = {
            "name": st.text_input("The lender's name", now.lender.name, 300),
            "address": st.text_area("Its address", now.lender.address, 68, 1000),
            "authority": st.text_input("The supervisory authority", now.lender.authority, 300),
        }
        st.header("Deadlines", anchor=False)
        deadlines = {
            "months": st.number_input("Months to answer", 1, 12, now.deadlines.months),
            "extension_months": st.number_input("Months of extension", 0, 12, now.deadlines.extension_months),
            "country": st.text_input("Country of the weekend and holidays, such as DE-BY", now.deadlines.country, 10),
        }
        zone = st.text_input("Time zone, such as Europe/Berlin", now.time_zone, 60)
        st.header("Applicants", anchor=False)
        access = {
            "code_days": st.number_input("Days that an access code is valid", 1, 3650, now.code_days),
            "what_if_limit": st.number_input("What-if queries for each decision", 0, None, now.what_if_limit),
        }
        dissent = {
            "overturn": st.slider("Share of rivals that is a ground", 0.0, 1.0, now.dissent.overturn),
            "close_call": st.slider("Share of rivals that is a close call", 0.0, 1.0, now.dissent.close_call),
        }
        sent = st.form_submit_button("Save the settings", type="primary")
    if sent:
        with refusing("Nothing was saved."):
            _save(
                desk, access | {"time_zone": zone.strip(), "lender": lender, "deadlines": deadlines, "dissent": dissent}
            )


def adopted_rules(desk: Desk) -> None:
    st.header("Adopted reason rules", anchor=False)
    blocks.say("These are the lender's own policy. A verified record that meets one has a ground to overturn.")
    schema, rules = desk.workspace.dataset.schema, list(desk.workspace.settings.adopted_rules)

    def adopt(chosen: list[Any]) -> None:
        dumped = [rule.model_dump(mode="json", exclude_none=True) for rule in dict.fromkeys(chosen)]
        admin.configure(desk, {"adopted_rules": dumped})
        st.rerun()

    for place, rule in enumerate(rules):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            blocks.say(rule.words(schema), kind="rule")
            if st.button("Remove", key=f"unadopt-{place}"):
                adopt(rules[:place] + rules[place + 1 :])
    upload = st.file_uploader("A rules file, as saved under My intuitions", type="json", max_upload_size=1)
    if upload and st.button("Adopt its reason rules"):
        with refusing("No rule was adopted."):
            if not (new := [rule for rule in load_rules(upload.getvalue(), schema) if isinstance(rule, ReasonRule)]):
                raise InputError("The file holds no reason rule.")
            adopt(rules + new)


def care(desk: Desk) -> None:
    st.header("Staff", anchor=False)
    if people := accounts.listing(desk):
        rows = [(p["username"], p["name"], p["role"] if p["active"] else "disabled") for p in people]
        blocks.table(["Username", "Name", "Role"], rows)
    blocks.aside("Accounts are managed with the command: contest staff")
    st.header("The log", anchor=False)
    if st.button("Verify the log"):
        result = admin.verify(desk)
        if result.faults:
            blocks.banner("error", "The stored data was altered.", *result.faults[:25])
        else:
            receipt = f"Keep this head somewhere else, as a receipt: {result.head}"
            blocks.banner("yes", f"Intact: {result.extent}.", receipt)
