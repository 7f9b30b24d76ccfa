"""The lender's settings, as forms."""

from collections.abc import Mapping
from typing import Any

import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.access import accounts
from contest_core.desk.acting import Role
from contest_core.desk.upkeep import admin
from contest_core.errors import InputError
from contest_core.judging.rules import ReasonRule, load_rules
from contest_core.judging.verdict.guidance import law_of
from contest_core.ui import blocks
from contest_core.ui.inputs import refusing
from contest_core.ui.officer import notices
from contest_core.wording import Text, languages
from contest_core.workspace.settings import Settings, overridden


def _is_overridden(name: str) -> bool:
    return any(setting.name == name for setting in overridden())


def _whole_number(label: str, value: int, name: str) -> int:
    """The settings check its range. A box with a range would stop the form unseen, under an earlier “Saved”."""
    return st.number_input(label, value=value, disabled=_is_overridden(name))


def _name_overrides() -> None:
    """Without their values, since the database's address can hold a password."""
    lines = [Text("settings.set-by", name=setting.name, variable=setting.variable) for setting in overridden()]
    if lines:
        blocks.banner("maybe", Text("settings.overridden"), *lines)


def _in_letters(now: Settings) -> dict[str, Any]:
    st.header(Text("settings.in-letters"), anchor=False)
    lender = {
        "name": st.text_input(
            Text("settings.lender-name"), now.lender.name, 300, disabled=_is_overridden("lender.name")
        ),
        "address": st.text_area(
            Text("settings.lender-address"), now.lender.address, 68, 1000, disabled=_is_overridden("lender.address")
        ),
        "authority": st.text_input(
            Text("settings.authority"), now.lender.authority, 300, disabled=_is_overridden("lender.authority")
        ),
        "bureau": st.text_input(
            Text("settings.bureau"), now.lender.bureau, 500, disabled=_is_overridden("lender.bureau")
        ),
        "bureau_data": st.text_input(
            Text("settings.bureau-data"), now.lender.bureau_data, 500, disabled=_is_overridden("lender.bureau_data")
        ),
        "debt_advice": st.text_input(
            Text("settings.debt-advice"), now.lender.debt_advice, 500, disabled=_is_overridden("lender.debt_advice")
        ),
        "after_overturn": st.text_area(
            Text("settings.after-overturn"),
            now.lender.after_overturn,
            68,
            2000,
            placeholder=Text("letter.after-overturn"),
            disabled=_is_overridden("lender.after_overturn"),
        ),
    }
    offered = languages.offered()
    usual = offered.index(languages.match(now.language) or languages.ENGLISH)
    language = st.selectbox(
        Text("settings.language"), offered, usual, languages.name_of, disabled=_is_overridden("language")
    )
    return {"lender": lender, "language": language}


def _deadlines(now: Settings) -> dict[str, Any]:
    st.header(Text("settings.deadlines"), anchor=False)
    deadlines = {
        "months": _whole_number(Text("settings.months"), now.deadlines.months, "deadlines.months"),
        "extension_months": _whole_number(
            Text("settings.extension-months"), now.deadlines.extension_months, "deadlines.extension_months"
        ),
        "country": st.text_input(
            Text("settings.country"), now.deadlines.country, 10, disabled=_is_overridden("deadlines.country")
        ),
    }
    zone = st.text_input(Text("settings.time-zone"), now.time_zone, 60, disabled=_is_overridden("time_zone"))
    return {"deadlines": deadlines, "time_zone": zone.strip()}


def _applicants(now: Settings) -> dict[str, Any]:
    st.header(Text("settings.applicants"), anchor=False)
    days = _whole_number(Text("settings.code-days"), now.code_days, "code_days")
    limit = _whole_number(Text("settings.what-if-limit"), now.what_if_limit, "what_if_limit")
    url = st.text_input(
        Text("settings.public-url"), now.public_url, 300, placeholder="https://", disabled=_is_overridden("public_url")
    )
    dissent = {
        "overturn": st.slider(
            Text("settings.overturn-share"), 0.0, 1.0, now.dissent.overturn, disabled=_is_overridden("dissent.overturn")
        ),
        "close_call": st.slider(
            Text("settings.close-call-share"),
            0.0,
            1.0,
            now.dissent.close_call,
            disabled=_is_overridden("dissent.close_call"),
        ),
    }
    return {"code_days": days, "what_if_limit": limit, "public_url": url.strip(), "dissent": dissent}


def _disclosure(now: Settings) -> dict[str, Any]:
    st.header(Text("settings.disclosure"), anchor=False)
    blocks.aside(Text("settings.disclosure-meaning"))
    labels = {
        "threshold": Text("settings.disclose-threshold"),
        "score": Text("settings.disclose-score"),
        "counterfactuals": Text("settings.disclose-counterfactuals"),
        "lime": Text("settings.disclose-lime"),
        "anchor": Text("settings.disclose-anchor"),
    }
    shown = {
        name: st.checkbox(label, getattr(now.disclosure, name), disabled=_is_overridden(f"disclosure.{name}"))
        for name, label in labels.items()
    }
    return {"disclosure": shown}


def _protection(now: Settings) -> dict[str, Any]:
    st.header(Text("settings.protection"), anchor=False)
    required = st.checkbox(
        Text("settings.require-factor"), now.require_second_factor, disabled=_is_overridden("require_second_factor")
    )
    months = _whole_number(Text("settings.retention"), now.retention_months, "retention_months")
    undisputed = _whole_number(
        Text("settings.undisputed-retention"), now.undisputed_retention_months, "undisputed_retention_months"
    )
    return {"require_second_factor": required, "retention_months": months, "undisputed_retention_months": undisputed}


def general(desk: Desk) -> None:
    now = desk.workspace.settings
    _name_overrides()
    on_top = st.container()
    with st.form("settings"):
        changes = _in_letters(now) | _deadlines(now) | _applicants(now) | _disclosure(now) | _protection(now)
        sent = st.form_submit_button(Text("settings.save"), type="primary")
    if sent:
        for setting in overridden():
            setting.remove(changes)
        with refusing(Text("settings.not-saved")):
            admin.configure(desk, changes)
            blocks.banner("yes", Text("settings.saved"), Text("settings.filed-cases-keep"))
    deadlines = desk.workspace.settings.deadlines
    if deadlines.months > 1 and law_of(deadlines.country) == "eu":
        blocks.banner("maybe", Text("settings.longer-than-the-law", n=deadlines.months))
    if not desk.demo:
        with on_top:  # once the form is saved
            notices.missing_details(desk)


def adopted_rules(desk: Desk) -> None:
    st.header(Text("settings.adopted-rules"), anchor=False)
    blocks.say(Text("settings.own-policy"))
    schema = desk.workspace.dataset.schema
    rules = list(desk.workspace.settings.adopted_rules)
    is_fixed = _is_overridden("adopted_rules")

    def adopt(chosen: list[ReasonRule]) -> None:
        dumped = [rule.model_dump(mode="json", exclude_none=True) for rule in dict.fromkeys(chosen)]
        admin.configure(desk, {"adopted_rules": dumped})
        st.rerun()

    for rule in dict.fromkeys(rules):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            blocks.say(rule.words(schema), kind="rule")
            # Keyed by the rule, so that a double click cannot remove the one that moves up into its place.
            if st.button(Text("shell.remove"), key=f"unadopt {rule.model_dump_json()}", disabled=is_fixed):
                adopt([other for other in rules if other != rule])
    upload = st.file_uploader(Text("settings.rules-file"), type="json", max_upload_size=1, disabled=is_fixed)
    if upload and st.button(Text("settings.adopt")):
        with refusing(Text("settings.not-adopted")):
            new = [rule for rule in load_rules(upload.getvalue(), schema) if isinstance(rule, ReasonRule)]
            if not new:
                raise InputError(Text("settings.no-reason-rule"))
            adopt(rules + new)


def care(desk: Desk) -> None:
    st.header(Text("settings.staff"), anchor=False)
    if people := accounts.listing(desk):
        rows = [(person["username"], person["name"], _role(person)) for person in people]
        blocks.table([Text("shell.username"), Text("settings.name"), Text("settings.role")], rows)
    blocks.aside(Text("settings.managing-accounts"))


def _role(account: Mapping[str, Any]) -> Text:
    if not account["active"]:
        return Text("settings.disabled")
    role: Role = account["role"]
    return Text(f"desk.role.{role}")


def log(desk: Desk) -> None:
    st.header(Text("settings.log"), anchor=False)
    if st.button(Text("settings.verify")):
        result = admin.verify(desk)
        if result.faults:
            blocks.banner("error", Text("settings.altered"), *result.faults[:25])
        else:
            receipt = Text("settings.receipt", head=result.head)
            blocks.banner("yes", Text("settings.intact", extent=result.extent), receipt)
