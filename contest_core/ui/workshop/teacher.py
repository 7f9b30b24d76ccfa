"""The teacher's screen, which is made to be projected."""

import streamlit as st

from contest_core.desk import Desk
from contest_core.ui import blocks, files, menu, session
from contest_core.ui.inputs import confirmed, refusing
from contest_core.ui.workshop import student
from contest_core.workshop.classroom import address, students, teaching
from contest_core.workshop.classroom.board import DECIDED, Board, Pair
from contest_core.workshop.classroom.record import KINDS, Class

#: By the minute at which each part starts. A number is a lesson.
_PLAN: dict[int, int | str] = {
    0: "Students join",
    3: 1,
    7: 2,
    12: "Applicants dispute, and officers decide",
    28: "Reveal the truth",
    33: 3,
    39: 4,
    42: 5,
}


def opening(desk: Desk) -> None:
    with st.form("open-class", border=False, clear_on_submit=True):
        title = st.text_input("Name of the class (optional)", max_chars=teaching.LONGEST_TITLE)
        sent = st.form_submit_button("Open a class", type="primary")
    if sent:
        with refusing("No class was opened."), st.spinner("Preparing the cases"):
            menu.open_page("teach", code=teaching.open_class(desk, title).code)


def invitation(class_: Class) -> None:
    """After the reveal it shrinks to a line, so that the results fit on the projector."""
    import segno

    link = address.join_link(st.context.url or "", st.get_option("server.address"), class_.code)
    if class_.revealed:
        blocks.say("The class code is: ", blocks.tag("strong", class_.code), f" · {link}")
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        with st.container(width=330, gap="xsmall"):
            blocks.say("Scan the square, or open this address. The class code is:")
            blocks.say(class_.code, kind="code")
            st.code(link, language=None, wrap_lines=True)
        square = segno.make(link).png_data_uri(scale=8, border=3)
        st.html(blocks.tag("img", src=square, alt="QR code of the address", width="250"), width=250)
    if not session.is_exposed():
        blocks.aside("Only this machine can reach this server. For phones, start it with: make class")


@st.fragment(run_every=2)
def live_board(desk: Desk, code: str) -> None:
    if code not in [class_.code for class_ in teaching.mine(desk)]:  # deleted in another tab
        st.rerun()
    board = teaching.board(desk, code)
    present, decided = len(board.class_.seats), board.stages[DECIDED]
    if board.class_.revealed:
        _outcomes(board)
    elif present or board.pairs:
        finding = f"Students: {present}. Disputes decided: {decided} of {len(board.pairs)}."
        blocks.banner("info", finding, "Briefs and repayments stay hidden until you reveal them.")
        blocks.say(
            *(blocks.chip(f"{stage}: {n}", "good" if n else "") for stage, n in board.stages.items()), kind="big"
        )
    else:
        blocks.banner("info", "Nobody has joined yet.", "Students pair up as they come, and may come late.")
    if (place := students.teachers_place(desk.workspace, session.visitor(), code)) and place.to_do:
        blocks.say("No student can hear these cases, so they are yours:")
        for seat, case in place.to_do:
            student.review_row(place, seat, case)
    if board.pairs:
        last = "Truth" if board.class_.revealed else "Outcome"
        blocks.table(["Applicant", "Officer", "Stage", last], map(_line, board.pairs), even=True)


def _line(pair: Pair) -> tuple[object, ...]:
    outcome = pair.outcome + (", against the advice" if pair.against_advice else "")
    if not pair.truth:
        return pair.applicant, pair.officer or "waiting", pair.stage, outcome
    mark = "" if pair.right is None else blocks.chip(*(("✓ right", "good") if pair.right else ("✕ wrong", "bad")))
    truth = f"{KINDS[pair.truth.kind]}; {'repaid' if pair.truth.repaid else 'did not repay'} "
    stage = outcome.capitalize() if pair.stage == DECIDED else pair.stage
    return pair.applicant, pair.officer, stage, blocks.tag("span", truth, mark)


def _outcomes(board: Board) -> None:
    right, model = board.right, board.model_right
    if not right.trials:
        blocks.banner("info", "The truth is revealed, but no dispute has been decided.")
    else:
        blocks.banner(
            "info",
            f"Officers matched the truth in {right.hits} of {right.trials} decided cases. The model alone did in "
            f"{model.hits}.",
            "A match is a loan for someone who repaid, or none for someone who did not. So few cases, picked for their "
            "briefs, prove nothing. Lesson 3 has enough.",
        )
    rows = [
        (name, f"{over.hits} of {over.trials}", f"{repaid.hits} of {repaid.trials}")
        for name, (over, repaid) in board.by_kind.items()
    ]
    blocks.table(["Brief", "Overturned", "Repaid"], rows)


def controls(desk: Desk, class_: Class) -> None:
    code = class_.code
    with refusing(), st.container(horizontal=True):
        warning = "Everybody will see each brief, and who repaid. This cannot be hidden again."
        if not class_.revealed and confirmed("Reveal the truth", warning, "Yes, reveal"):
            teaching.reveal(desk, code)
            st.rerun()
        files.download("Export (CSV)", f"class-{code}.csv", lambda desk: teaching.export(desk, code))
        warning = "All disputes of this round are deleted. The students stay, swap roles and get new cases."
        if confirmed("Reset", warning, "Yes, reset", key=f"reset {code} {class_.round}"):
            teaching.reset(desk, code)
            st.rerun()
        if confirmed("Delete", "The class and all that its students wrote are deleted for good.", "Yes, delete"):
            teaching.delete(desk, code)
            menu.open_page("teach")


def removal(desk: Desk, code: str) -> None:
    """The list is read when it is opened, since students join while the page stands still."""
    if (box := st.expander("Take a student out", key="removal", on_change="rerun")).open:
        names = {seat.key: seat.nickname for seat in teaching.board(desk, code).class_.seats}
        if not names:
            with box:
                blocks.say("There is nobody to take out.")
            return
        key = box.selectbox("Student", list(names), index=None, format_func=names.__getitem__)
        if box.button("Take them out", disabled=key is None):
            teaching.remove_student(desk, code, key or "")
            st.rerun()


def plan() -> None:
    st.header("A plan for 45 minutes", anchor=False)
    rows = [
        (minute, f"Lesson {part}: {menu.PAGES[menu.LESSONS[part - 1]].title}" if isinstance(part, int) else part)
        for minute, part in _PLAN.items()
    ]
    blocks.table(["Minute", "Part"], rows, even=True)
    blocks.aside("Open each lesson from the menu. Let the room predict before you choose an answer. Lesson 6 is extra.")
