"""HTML in which all text stays text."""

from collections.abc import Iterable

from markupsafe import Markup, escape

from contest_core.wording import worded


def tag(name: str, *content: object, kind: str = "", **attributes: str) -> Markup:
    """An element whose content is escaped, unless it is `Markup` itself."""
    named = {"class": kind, **{key.replace("_", "-"): value for key, value in attributes.items()}}
    opening = "".join(f' {escape(key)}="{escape(worded(value))}"' for key, value in named.items() if value)
    inner = "".join(escape(worded(part)) for part in content)
    element = escape(name)
    return Markup(f"<{element}{opening}>{inner}</{element}>")


def unseen(text: str) -> Markup:
    """What a picture shows, for a screen reader."""
    return tag("span", " ", text, kind="unseen")


def chip(text: str, tone: str = "") -> Markup:
    return tag("span", text, kind=f"chip {tone}")


def bullet_list(items: Iterable[object], *, numbered: bool = False) -> Markup:
    return tag("ol" if numbered else "ul", *(tag("li", item) for item in items), kind="list")
