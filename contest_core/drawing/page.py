"""The dashboard as one HTML page, which needs no server, script or network."""

from collections.abc import Callable

from contest_core.drawing import grounds, methods, outcome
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


Draw = Callable[[Board, Sheet], None]


def _panel(board: Board, name: str, heading: Markup | None, *parts: Draw) -> Markup:
    sheet = Sheet()
    for draw in parts:
        draw(board, sheet)
    return tag("div", tag("section", heading or "", *sheet.drawn, kind=f"st-key-panel-{name}"))


def _panels(board: Board) -> list[Markup]:
    three = grounds.wrong_data, grounds.new_evidence, grounds.second_opinions
    return [
        _panel(board, "answer", None, outcome.headline),
        _panel(board, "why", outcome.why_heading(board.account), outcome.score, outcome.reasons),
        _panel(board, "grounds", outcome.heading("grounds"), *three, grounds.own_policy),
        _panel(board, "record", outcome.heading("record"), _record),
        _panel(board, "changes", outcome.method_heading("changes"), methods.counterfactuals),
        _panel(board, "direction", outcome.method_heading("direction"), methods.weights),
        _panel(board, "anchor", outcome.method_heading("anchor"), methods.anchor),
    ]


def _footer(board: Board) -> Markup:
    inquiry = board.inquiry
    who = {"id": inquiry.applicant.id, "model": inquiry.deployment.name, "fingerprint": inquiry.decision.model}
    title = Text("report.title" if inquiry.applicant.id else "report.title-no-id", **who)
    return tag("footer", tag("p", title, " · ", Text("verdict.no-legal-advice"), kind="aside"))


def fragment(board: Board) -> Markup:
    """In a frame, so that its styles leave the notebook around it alone."""
    return tag(
        "iframe", srcdoc=str(page(board)), title=Text("dashboard.saved-title"), style="width:100%;height:90rem;border:0"
    )


def page(board: Board) -> Markup:
    sheets = (ASSETS / f"{name}.css" for name in ("style", "dashboard", "saved"))
    style = tag("style", Markup("".join(path.read_text("utf-8") for path in sheets)))
    meta = Markup('<meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">')
    head = tag("head", meta, tag("title", Text("dashboard.saved-title")), style)
    body = tag("body", tag("main", *_panels(board), kind="st-key-board"), _footer(board))
    return Markup("<!doctype html>") + tag("html", head, body, lang=languages.current())
