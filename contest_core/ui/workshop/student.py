"""What a student sees of their class: the way in, their brief, and the reveal."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st

from contest_core.cases import Attachment, Case
from contest_core.journey.attachments import Tray
from contest_core.ui import blocks, menu, session
from contest_core.ui.inputs import confirmed, refusing
from contest_core.wording import Text
from contest_core.workshop.classroom import cases, students
from contest_core.workshop.classroom.record import Brief, Seat
from contest_core.workshop.classroom.students import Place

#: The pages on which a student waits for somebody else.
_LIVE = ("class", "my-case", "queue", "case")


def invitation() -> None:
    with st.container(horizontal=True):
        if students.any_class(session.workspace()):
            st.page_link(menu.page("join"), label=Text("classroom.join-a-class"), icon=":material/login:")
        st.page_link(menu.page("teach"), label=Text("classroom.teach"), icon=":material/school:")


def join_form() -> None:
    with st.form("join"):
        code = st.text_input(Text("classroom.code"), st.query_params.get("code", "")[:20], 20, autocomplete="off")
        nickname = st.text_input(Text("classroom.nickname"), max_chars=students.LONGEST_NICKNAME, autocomplete="off")
        blocks.aside(Text("classroom.nickname-is-public"))
        sent = st.form_submit_button(Text("classroom.join"), type="primary")
    if sent:
        with refusing(Text("classroom.not-joined")):
            students.join(session.workspace(), session.visitor(), code, nickname)
            menu.open_page("class")


def lost_place() -> bool:
    """Says so, if the class has gone on without this student."""
    if lost := students.lost_place(session.workspace(), session.visitor()):
        st.title(Text("classroom.ended"), anchor=False)
        blocks.banner("info", Text("classroom.ended-why"))
        who = session.workspace(), session.visitor()
        st.button(Text("classroom.go-on"), type="primary", on_click=students.leave, args=who)
    return lost


def strip(place: Place, page: str) -> None:
    """On a phone the menu is hidden, so the way back to the brief stands on every page, with the class's news."""
    who = Text(f"classroom.playing.{place.seat.actor.role}", title=place.class_.name, name=place.seat.name)
    with st.container():  # one element, so that news does not reset a form below
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            blocks.say(blocks.tag("strong", Text("classroom.demo")), " ", who, kind="demo")
            if page != "class":
                st.page_link(menu.page("class"), label=Text("classroom.my-class"))
            _follow(_news(place, page), page)
        if not st.session_state.get("told") and place.has_truth:  # they may have scrolled far down
            st.session_state["told"] = True
            st.toast(Text("classroom.revealed-above"), duration="long")
        if page != "class":
            _notices(place, page)


def _notices(place: Place, page: str) -> None:
    if page == "my-case":  # above an officer's case, another applicant's ending would pass for its own
        reveal(place)
    elif place.has_truth:
        blocks.banner("info", Text("classroom.revealed-elsewhere"))
    if not place.seat.brief:
        shown = st.query_params.get("reference", "").strip().upper() if page == "case" else ""
        for seat, case in place.to_do:
            if case.reference == shown:
                cases.take_in_hand(place.desk, case)
            elif page != "queue":
                review_row(place, seat, case)
        for case in place.filed.values():
            if case.reference == shown and case.is_open and case.assignee != place.seat.actor.id:
                st.session_state.get("seen", {}).pop(shown, None)
                st.title(Text("classroom.case", reference=shown), anchor=False)
                blocks.banner("info", _whereabouts("case", place, case), Text("classroom.nobody-else"))
                st.stop()


def _whereabouts(about: Literal["case", "dispute", "appeal", "note"], place: Place, case: Case) -> Text:
    if not (reviewer := place.class_.reviewers.get(case.assignee)):
        return Text(f"classroom.with-nobody.{about}")
    if reviewer.is_teachers:
        return Text(f"classroom.with-teacher.{about}")
    return Text(f"classroom.with-student.{about}", name=reviewer.name)


def _news(place: Place | None, page: str) -> object:
    if place is None:
        return None
    disputes = place.disputes if page in _LIVE or not place.seat.brief else []
    states = [(seat.key, seat.officer, case and (case.reference, case.version)) for seat, case in disputes]
    return place.seat.key, place.class_.revealed, states


@st.fragment(run_every=3)
def _follow(shown: object, page: str) -> None:
    if _news(session.current_place(), page) != shown:
        st.rerun()


def brief(place: Place, own: Brief) -> None:
    officer = place.class_.officer_of(place.seat)
    ((_, case),) = place.disputes
    if case and case.is_open:
        whom = _whereabouts("appeal" if case.is_appeal else "dispute", place, case)
    elif case and case.reply:
        whom = Text("classroom.decided-by", name=case.reply.by.name)
    elif officer:
        whom = Text("classroom.your-officer", name=officer.nickname)
    else:
        whom = Text("classroom.teacher-is-officer")
    if case and case.status == "overturned":
        blocks.banner("yes", Text("classroom.you-won"), whom)
    else:
        blocks.banner("refused", Text("classroom.you-are-applicant"), whom)
    st.header(Text("classroom.your-brief"), anchor=False)
    blocks.say(Text(f"classroom.situation.{own.kind}", proof=own.proof), kind="lead")
    if case:
        blocks.say(
            Text("classroom.your-case", reference=case.reference), " ", blocks.chip(Text(f"cases.status.{case.status}"))
        )
        menu.go_to("my-case", Text("classroom.see-case"))
    else:
        blocks.say(Text(f"classroom.hint.{own.kind}"))
        menu.go_to("dashboard", Text("classroom.start"))


def duties(place: Place) -> None:
    blocks.banner("info", Text("classroom.you-are-officer"), Text("classroom.officers-task"))
    st.header(Text("classroom.your-applicants"), anchor=False)
    if not (disputes := place.disputes):
        blocks.say(Text("classroom.no-applicant-yet"))
    for seat, case in disputes:
        review_row(place, seat, case)
    if not any(case for _, case in disputes):
        blocks.say(Text("classroom.while-waiting"))
        menu.go_to("lesson-3", Text("classroom.open-lesson-3"), primary=False)


def review_row(place: Place, applicant: Seat, case: Case | None) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        name = blocks.tag("strong", applicant.nickname)
        if case is None:
            blocks.say(name, " ", blocks.chip(Text("classroom.not-filed")))
            return
        status = blocks.chip(Text(f"cases.status.{case.status}"))
        if case.is_open and case.assignee != place.seat.actor.id:
            blocks.say(name, " ", status, " ", _whereabouts("note", place, case))
            return
        by = Text("classroom.by", name=case.reply.by.name) if case.reply else ""
        blocks.say(name, " ", status, " ", by)
        kind: Literal["primary", "secondary"] = "primary" if case.is_open else "secondary"
        if st.button(
            Text("classroom.review" if case.is_open else "classroom.look"), key=f"review-{applicant.key}", type=kind
        ):
            st.session_state.get("seen", {}).pop(case.reference, None)
            as_teacher = {session.HEARING: place.class_.code} if place.seat.is_teachers else {}
            menu.open_page("case", reference=case.reference, **as_teacher)


def reveal(place: Place) -> None:
    for pair in place.pairs:
        if truth := pair.truth:
            tones: dict[bool | None, blocks.Tone] = {None: "maybe", True: "yes", False: "no"}
            ending = Text("classroom.repaid" if truth.repaid else "classroom.defaulted", name=pair.applicant)
            result = Text(f"classroom.result.{pair.outcome or 'undecided'}", kind=Text(f"classroom.kind.{truth.kind}"))
            appeal = ""
            if pair.standing is pair.appeal:
                appeal = Text("classroom.result-on-appeal", first=pair.first.officer, second=pair.officer)
            elif pair.appeal:
                appeal = Text("classroom.appeal-open")
            heard_first = not place.seat.brief and pair.first.officer == place.seat.name
            right = pair.is_right(pair.first) if heard_first else pair.right
            blocks.banner(tones[right], ending, result, appeal, Text("classroom.one-loan"))


def leaving(place: Place) -> None:
    if confirmed(
        Text("classroom.leave"),
        Text("classroom.leave-warning"),
        Text("classroom.leave-confirm"),
        f"leave {place.class_.code}",
    ):
        students.leave(session.workspace(), session.visitor())
        menu.open_page("start")


def offer_document(uploads: Tray, sent: Sequence[Attachment] = ()) -> None:
    place = session.place()
    brief = place.seat.brief if place else None
    if brief and (document := brief.document) and document not in uploads and not students.is_attached(brief, sent):
        st.button(Text("classroom.attach-document"), on_click=uploads.append, args=[document])


def proof_check(case: Case) -> None:
    """In class, this stands for the officer's own check of a document."""
    if place := session.place():
        if proof := place.proven_by(case):
            blocks.banner("yes", Text("classroom.genuine"), Text("classroom.proves", proof=proof))
        else:
            blocks.banner("no", Text("classroom.not-genuine"), Text("classroom.ask-for-proof") if case.claims else "")
