"""The teacher's screen, which is made to be projected."""

from typing import Literal

import streamlit as st

from contest_core.desk import Desk
from contest_core.ui import blocks, files, menu, session
from contest_core.ui.inputs import confirmed, refusing
from contest_core.ui.workshop import student
from contest_core.wording import Text
from contest_core.workshop.classroom import address, students, teaching
from contest_core.workshop.classroom.board import ClassBoard, HeardRound, Pair, Stage
from contest_core.workshop.classroom.record import Class

_Activity = Literal["join", "play", "reveal"]
#: By the minute at which each part starts. A number is a lesson.
_PLAN: dict[int, int | _Activity] = {0: "join", 3: 1, 7: 2, 12: "play", 28: "reveal", 33: 3, 39: 4, 42: 5}


def opening(desk: Desk) -> None:
    with st.form("open-class", border=False, clear_on_submit=True):
        title = st.text_input(Text("classroom.title"), max_chars=teaching.LONGEST_TITLE)
        sent = st.form_submit_button(Text("classroom.open"), type="primary")
    if sent:
        with refusing(Text("classroom.not-opened")), st.spinner(Text("classroom.preparing")):
            menu.open_page("teach", code=teaching.open_class(desk, title).code)


def invitation(class_: Class) -> None:
    """After the reveal it shrinks to a line, so that the results fit on the projector."""
    import segno

    link = address.join_link(st.context.url or "", st.get_option("server.address"), class_.code)
    if class_.revealed:
        blocks.say(Text("classroom.code-is"), " ", blocks.tag("strong", class_.code), f" · {link}")
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(width=330, gap="xsmall"):
            blocks.say(Text("classroom.scan"))
            blocks.say(class_.code, kind="code")
            st.code(link, language=None, wrap_lines=True)
        square = segno.make(link).png_data_uri(scale=8, border=3)
        st.html(blocks.tag("img", src=square, alt=Text("classroom.qr-code"), width="250"), width=250)
    if not session.is_exposed():
        blocks.aside(Text("classroom.not-exposed"))


@st.fragment(run_every=2)
def live_board(desk: Desk, code: str) -> None:
    if code not in [class_.code for class_ in teaching.mine(desk)]:  # deleted in another tab
        st.rerun()
    board = teaching.board(desk, code)
    present = len(board.class_.seats)
    decided = board.stages["decided"]
    if board.class_.revealed:
        _outcomes(board)
    elif present or board.pairs:
        finding = Text("classroom.progress", students=present, decided=decided, disputes=len(board.pairs))
        blocks.banner("info", finding, Text("classroom.still-hidden"))
        blocks.say(*(_stage_chip(stage, count) for stage, count in board.stages.items()), kind="big")
    else:
        blocks.banner("info", Text("classroom.empty"), Text("classroom.how-pairs-form"))
    if (place := students.teachers_place(desk.workspace, session.visitor(), code)) and place.to_do:
        blocks.say(Text("classroom.teachers-cases"))
        for seat, case in place.to_do:
            student.review_row(place, seat, case)
    if board.pairs:
        header = [Text(f"classroom.column.{name}") for name in ("applicant", "officer", "stage")]
        header.append(Text("classroom.column.truth" if board.class_.revealed else "classroom.column.outcome"))
        lines = [_line(pair, hearing) for pair in board.pairs for hearing in pair.hearings]
        blocks.table(header, lines, even=True)


def _stage_chip(stage: Stage, count: int) -> blocks.Markup:
    text = Text("classroom.stage-count", stage=Text(f"classroom.stage.{stage}"), count=count)
    return blocks.chip(text, "good" if count else "")


def _line(pair: Pair, hearing: HeardRound) -> tuple[object, ...]:
    applicant = pair.applicant if hearing is pair.first else Text("classroom.on-appeal", name=pair.applicant)
    officer = hearing.officer or Text("classroom.waiting")
    stage = Text(f"classroom.stage.{hearing.stage}")
    if not pair.truth:
        return applicant, officer, stage, _outcome(hearing)
    if hearing.outcome and hearing.against_advice:
        stage = Text(f"classroom.decided.{hearing.outcome}-against-advice")
    elif hearing.outcome:
        stage = Text(f"classroom.decided.{hearing.outcome}")
    kind = Text(f"classroom.kind.{pair.truth.kind}")
    truth = Text("classroom.truth.repaid" if pair.truth.repaid else "classroom.truth.defaulted", kind=kind)
    return applicant, officer, stage, blocks.tag("span", truth, " ", _mark(pair.is_right(hearing)))


def _outcome(hearing: HeardRound) -> str:
    if hearing.outcome is None:
        return ""
    if hearing.against_advice:
        return Text(f"classroom.outcome.{hearing.outcome}-against-advice")
    return Text(f"classroom.outcome.{hearing.outcome}")


def _mark(right: bool | None) -> object:
    if right is None:
        return ""
    if right:
        return blocks.chip(Text("classroom.right"), "good")
    return blocks.chip(Text("classroom.wrong"), "bad")


def _outcomes(board: ClassBoard) -> None:
    right = board.right
    model = board.model_right
    if not right.trials:
        blocks.banner("info", Text("classroom.nothing-decided"))
    else:
        matches = Text("classroom.matches", officers=right.hits, decided=right.trials, model=model.hits)
        blocks.banner("info", matches, Text("classroom.what-a-match-is"))
    rows = [
        (Text(f"classroom.kind.{kind}"), *(Text("classroom.share", hits=s.hits, trials=s.trials) for s in shares))
        for kind, shares in board.by_kind.items()
    ]
    blocks.table([Text(f"classroom.column.{name}") for name in ("brief", "overturned", "repaid")], rows)


def controls(desk: Desk, class_: Class) -> None:
    code = class_.code

    def asked(label: str, warning: str, confirmation: str) -> bool:
        return confirmed(label, warning, confirmation, f"class {code} round {class_.round}")

    with refusing(), st.container(horizontal=True):
        warning = Text("classroom.reveal-warning")
        if not class_.revealed and asked(Text("classroom.reveal"), warning, Text("classroom.reveal-confirm")):
            teaching.reveal(desk, code)
            st.rerun()
        files.download(
            Text("classroom.export"), f"class-{code}-round-{class_.round}.csv", lambda desk: teaching.export(desk, code)
        )
        if asked(Text("classroom.reset"), Text("classroom.reset-warning"), Text("classroom.reset-confirm")):
            teaching.reset(desk, code)
            st.rerun()
        warning = Text("classroom.delete-warning", title=class_.name)
        if asked(Text("classroom.delete"), warning, Text("classroom.delete-confirm")):
            teaching.delete(desk, code)
            menu.open_page("teach")


def removal(desk: Desk, code: str) -> None:
    """The list is read when it is opened, since students join while the page stands still."""
    if (box := st.expander(Text("classroom.remove"), key="removal", on_change="rerun")).open:
        names = {seat.key: seat.nickname for seat in teaching.board(desk, code).class_.seats}
        if not names:
            with box:
                blocks.say(Text("classroom.nobody-to-remove"))
            return
        key = box.selectbox(
            Text("classroom.student"), list(names), index=None, format_func=names.__getitem__, key=f"student {code}"
        )
        if box.button(Text("classroom.remove-confirm"), disabled=key is None):
            teaching.remove_student(desk, code, key or "")
            st.rerun()


def plan() -> None:
    st.header(Text("classroom.plan"), anchor=False)
    rows = [(minute, _title_of(part)) for minute, part in _PLAN.items()]
    blocks.table([Text("classroom.column.minute"), Text("classroom.column.part")], rows, even=True)
    blocks.aside(Text("classroom.plan-advice"))


def _title_of(part: int | _Activity) -> Text:
    if isinstance(part, str):
        return Text(f"classroom.plan.{part}")
    return Text("classroom.lesson", number=part, title=menu.PAGES[menu.LESSONS[part - 1]].title)
