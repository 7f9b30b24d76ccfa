"""Keys, webhooks, the mail server, and what has not been sent."""

from typing import get_args

import streamlit as st

from contest_core.desk import Desk
from contest_core.desk.access import keys
from contest_core.desk.messages import outbox, webhooks
from contest_core.desk.upkeep import admin
from contest_core.ui import blocks
from contest_core.ui.inputs import attempt, confirmed, refusing, show_refusal
from contest_core.wording import Text


def unsent(desk: Desk) -> None:
    st.header(Text("connections.outbox"), anchor=False)
    show_refusal("outbox")
    if not (rows := outbox.unsent(desk)):
        blocks.say(Text("connections.all-sent"))
        return
    for row in rows[:20]:
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            state = blocks.chip(Text("connections.state.waiting"))
            if row["state"] == "failed":
                state = blocks.chip(Text("connections.state.failed"), "bad")
            tried: str = row["error"] or Text("connections.soon")
            if row["tries"]:
                tried = Text("connections.tried", n=row["tries"], error=row["error"])
            about = " · ".join(filter(None, [row["reference"], row["event"], row["to"], tried]))
            blocks.say(state, " ", about, kind="rule")
            label = blocks.about(Text("connections.again"), f"{row['reference']} {row['event']}")
            st.button(label, row["id"], on_click=attempt, args=("outbox", outbox.send_again, desk, row["id"]))
    st.button(Text("connections.all-again"), on_click=attempt, args=("outbox", outbox.send_again, desk))


def api_keys(desk: Desk) -> None:
    st.header(Text("connections.keys"), anchor=False)
    blocks.say(Text("connections.keys-lead", address=desk.workspace.address))
    with st.form("key", clear_on_submit=True):
        name = st.text_input(Text("connections.key-name"), max_chars=64)
        names = {scope: Text(f"connections.scope.{scope}") for scope in get_args(keys.Scope)}
        scopes = st.multiselect(Text("connections.scopes"), names, format_func=names.__getitem__)
        sent = st.form_submit_button(Text("connections.add-key"))
    if sent:
        with refusing():
            _once(keys.add(desk, name.strip(), scopes))
    for key in keys.listing(desk):
        if not key["active"]:
            continue
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            blocks.say(blocks.tag("strong", key["name"]), " ", *map(blocks.chip, key["scopes"].split()), kind="rule")
            warning = Text("connections.revoke-warning")
            if confirmed(
                blocks.about(Text("connections.revoke"), key["name"]),
                warning,
                Text("connections.revoke-confirm"),
                f"key {key['name']}",
            ):
                keys.revoke(desk, key["name"])
                st.rerun()


def receivers(desk: Desk) -> None:
    st.header(Text("connections.webhooks"), anchor=False)
    blocks.say(Text("connections.webhooks-lead"))
    with st.form("webhook", clear_on_submit=True):
        url = st.text_input(Text("connections.url"), max_chars=1000, placeholder="https://")
        sent = st.form_submit_button(Text("connections.add-webhook"))
    if sent:
        with refusing():
            _once(webhooks.add(desk, url))
    for hook in webhooks.listing(desk):
        with st.container(border=True, horizontal=True, vertical_alignment="center"):
            marks = []
            if not hook["active"]:
                marks.append(blocks.chip(Text("connections.gone"), "bad"))
            blocks.say(hook["url"], " ", *marks, kind="rule")
            secret = _change(desk, hook["url"])
            warning = Text("connections.remove-warning")
            if confirmed(
                blocks.about(Text("shell.remove"), _spoken(hook["url"])),
                warning,
                Text("connections.remove-confirm"),
                f"hook {hook['url']}",
            ):
                webhooks.remove(desk, hook["url"])
                st.rerun()
        if secret:
            _once(secret)


def _change(desk: Desk, url: str) -> str:
    """Gives the new secret, if one was just made."""
    secret = ""
    with st.popover(blocks.about(Text("connections.change"), _spoken(url)), key=f"change {url}"):
        with st.form(f"move {url}", border=False):
            new_url = st.text_input(Text("connections.new-url"), url, max_chars=1000, key=f"new address {url}")
            blocks.aside(Text("connections.move-meaning"))
            if st.form_submit_button(Text("connections.move")):
                with refusing():
                    webhooks.move(desk, url, new_url)
                    st.rerun()
        blocks.aside(Text("connections.rotate-meaning", days=webhooks.OVERLAP.days))
        if st.button(Text("connections.rotate"), key=f"rotate {url}"):
            with refusing():
                secret = webhooks.rotate(desk, url)
    return secret


def _spoken(url: str) -> str:
    """For a button's label, where an address would become a link."""
    return url.partition("://")[2].replace(":", " ")


def mail_server(desk: Desk) -> None:
    st.header(Text("connections.mail"), anchor=False)
    now = desk.workspace.settings.mail
    if not now.host:
        blocks.say(Text("connections.no-mail"))
    with st.form("mail"):
        ways = ["starttls", "tls", "none"]
        mail = {
            "host": st.text_input(Text("connections.host"), now.host, 254).strip(),
            "port": st.number_input(Text("connections.port"), value=now.port),
            "security": st.selectbox(Text("connections.security"), ways, ways.index(now.security)),
            "username": st.text_input(Text("connections.username"), now.username, 254).strip(),
            "sender": st.text_input(Text("connections.sender"), now.sender, 254).strip(),
        }
        sent = st.form_submit_button(Text("settings.save"))
    if sent:
        with refusing(Text("settings.not-saved")):
            admin.configure(desk, {"mail": mail})
            blocks.banner("yes", Text("settings.saved"), Text("connections.try-mail"))


def _once(secret: str) -> None:
    blocks.banner("maybe", Text("connections.copy-now"))
    st.code(secret, None, wrap_lines=True)
