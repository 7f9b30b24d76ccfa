"""The dashboard as one HTML page, which needs no server, script or network."""

from collections.abc import Callable

from contest_core.drawing import methods, outcome
from contest_core.drawing.markup import Markup, tag
from contest_core.drawing.sheet import Sheet
from contest_core.inquiry.board import Board
from contest_core.paths import ASSETS
from contest_core.wording import Text, languages


def _record(board: Board, sheet: Sheet) -> None:
    inquiry = board.inquiry
    rows = []
    for field in (inquiry.schema[name] for name in inquiry.deployment.used):
        was, now = (each.applicant.values.get(field.name) for each in (inquiry, board.shown))
        value = field.show(was) if was == now else Text("dashboard.from-to", old=field.show(was), new=field.show(now))
        rows.append(tag("tr", tag("th", field.label, scope="row"), tag("td", value)))
    sheet.put(tag("table", *rows, kind="facts even"))


_PANELS: dict[str, tuple[Callable[[Board, Sheet], None], ...]] = {
    "answer": (outcome.headline,),
    "why": (outcome.score, outcome.reasons),
    "grounds": (outcome.ladder,),
    "vote": (outcome.vote,),
    "record": (_record,),
    "changes": (methods.counterfactuals,),
    "direction": (methods.weights,),
    "anchor": (methods.anchor,),
}


def _panel(board: Board, name: str) -> Markup:
    sheet = Sheet()
    if name != "answer":
        title, heading = outcome.heading(board, name)
        sheet.put(tag("h3", title) if name == "record" else heading)
    for draw in _PANELS[name]:
        draw(board, sheet)
    return tag("div", tag("section", *sheet.drawn, kind=f"st-key-panel-{name}"))


def _footer(board: Board) -> Markup:
    inquiry = board.inquiry
    who = {"id": inquiry.applicant.id, "model": inquiry.deployment.name, "fingerprint": inquiry.decision.model}
    title = Text("report.title" if inquiry.applicant.id else "report.title-no-id", **who)
    return tag("footer", tag("p", title, " · ", Text("verdict.no-legal-advice"), kind="aside"))


def fragment(board: Board) -> Markup:
    """In a frame, so that its styles leave the notebook around it alone."""
    return tag(
        "iframe", srcdoc=str(page(board)), title=Text("dashboard.saved-title"), style="width:100%;height:64rem;border:0"
    )


def page(board: Board) -> Markup:
    sheets = (ASSETS / f"{name}.css" for name in ("style", "dashboard", "saved"))
    style = tag("style", Markup("".join(path.read_text("utf-8") for path in sheets)))
    meta = Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">')
    head = tag("head", meta, tag("title", Text("dashboard.saved-title")), style)
    body = tag("body", tag("main", *(_panel(board, name) for name in _PANELS), kind="st-key-board"), _footer(board))
    return Markup("<!doctype html>") + tag("html", head, body, lang=languages.current())
