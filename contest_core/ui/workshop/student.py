"""What a student sees of their class: the way in, their brief, and the reveal."""

from collections.abc import Sequence
from typing import Literal

import streamlit as st

from contest_core.cases import Attachment, Case
from contest_core.cases.wording import STATUSES
from contest_core.inquiry.tray import Tray
from contest_core.ui import blocks, menu, session
from contest_core.ui.inputs import confirmed, refusing
from contest_core.workshop.classroom import students
from contest_core.workshop.classroom.record import KINDS, Brief, Kind, Seat
from contest_core.workshop.classroom.students import Place

_BRIEFS: dict[Kind, tuple[str, str]] = {
    "wrong_entry": (
        "One entry in your record is wrong. The truth is: {proof}.",
        "Find it under Correct my data, and attach your document when you file.",
    ),
    "evidence": (
        "Your record is right, but the model never saw this: {proof}.",
        "Offer it under New evidence, and attach your document when you file.",
    ),
    "split_vote": (
        "Your record is right, and you have nothing new to show.",
        "You suspect that another model would have said yes. Look under Second opinions.",
    ),
    "no_ground": (
        "Your record is right, and you have nothing new to show.",
        "You still want the loan. Look under Explanations, and make the best case that you can.",
    ),
}
#: The pages on which a student waits for somebody else.
_LIVE = ("class", "my-case", "queue", "case")


def invitation() -> None:
    with st.container(horizontal=True):
        if students.any_class(session.workspace()):
            st.page_link(menu.page("join"), label="Join a class", icon=":material/login:")
        st.page_link(menu.page("teach"), label="Teach with Contest", icon=":material/school:")


def join_form() -> None:
    with st.form("join"):
        code = st.text_input("Class code", st.query_params.get("code", "")[:20], 20, autocomplete="off")
        nickname = st.text_input("Nickname", max_chars=students.LONGEST_NICKNAME, autocomplete="off")
        blocks.aside("The whole class sees your nickname. Enter no real personal data anywhere.")
        sent = st.form_submit_button("Join", type="primary")
    if sent:
        with refusing("You have not joined."):
            students.join(session.workspace(), session.visitor(), code, nickname)
            menu.open_page("class")


def lost_place() -> bool:
    """Says so, if the class has gone on without this student."""
    if lost := students.lost_place(session.workspace(), session.visitor()):
        st.title("Your class has ended", anchor=False)
        blocks.banner("info", "The teacher deleted the class, or took you out of it.")
        st.button("Go on", type="primary", on_click=students.leave, args=(session.workspace(), session.visitor()))
    return lost


def strip(place: Place, page: str) -> None:
    """On a phone the menu is hidden, so the way back to the brief stands on every page, with the class's news."""
    who = f" {place.class_.title}: {place.seat.nickname}, {place.seat.actor.role}."
    with st.container():  # one element, so that news does not reset a form below
        with st.container(horizontal=True, vertical_alignment="center", wrap=False):
            blocks.say(blocks.tag("strong", "Demo."), who, kind="demo")
            if page != "class":
                st.page_link(menu.page("class"), label="My class")
            _follow(_news(place, page), page)
        if place.class_.revealed and not st.session_state.get("told"):  # they may have scrolled far down
            st.session_state["told"] = True
            st.toast("The truth is revealed. See the top of this page.", duration="long")
        if page != "class":
            _notices(place, page)


def _notices(place: Place, page: str) -> None:
    if page in _LIVE:
        reveal(place)
    elif place.class_.revealed:
        blocks.banner("info", "The truth is revealed. See it under My class.")
    if not place.seat.brief:
        shown = st.query_params.get("reference", "").strip().upper() if page == "case" else ""
        for seat, case in place.to_do:
            if case.reference != shown and page != "queue":
                review_row(place, seat, case)
        for case in place.filed.values():
            if case.reference == shown and case.is_open and case.assignee != place.seat.actor.id:
                st.session_state.get("seen", {}).pop(shown, None)
                st.title(f"Case {shown}", anchor=False)
                blocks.banner("info", f"This case is with {_holder(place, case)}.", "Nobody else can answer it.")
                st.stop()


def _holder(place: Place, case: Case) -> str:
    if case.assignee == place.class_.teachers_seat.actor.id:
        return "the teacher"
    return place.class_.name_of(case.assignee) or "the next officer to join"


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
    officer, ((_, case),) = place.class_.officer_of(place.seat), place.disputes
    if case and case.is_open:
        whom = f"Your {'appeal' if case.is_appeal else 'dispute'} is with {_holder(place, case)}."
    elif officer:
        whom = f"Your officer is {officer.nickname}."
    else:
        whom = "The teacher is your officer, until another student joins."
    blocks.banner("refused", "You are the applicant, and a model refused your loan.", whom)
    st.header("Your private brief", anchor=False)
    situation, hint = _BRIEFS[own.kind]
    blocks.say(situation.format(proof=own.proof), kind="lead")
    blocks.say(hint)
    if case:
        blocks.say(f"Your case {case.reference}: ", blocks.chip(STATUSES[case.status]))
        menu.go_to("my-case", "See my case")
    else:
        menu.go_to("decision", "Start with my decision")


def duties(place: Place) -> None:
    blocks.banner(
        "info",
        "You are the officer, and you review disputes.",
        "Accept only what a document proves. Then overturn the refusal or uphold it, and give your reasons.",
    )
    st.header("Your applicants", anchor=False)
    if not (disputes := place.disputes):
        blocks.say("The next student to join will be your applicant.")
    for seat, case in disputes:
        review_row(place, seat, case)
    if not any(case for _, case in disputes):
        blocks.say("Every page tells you when a dispute arrives. Until then, see which evidence to trust.")
        menu.go_to("lesson-3", "Open lesson 3", primary=False)


def review_row(place: Place, applicant: Seat, case: Case | None) -> None:
    with st.container(border=True, horizontal=True, vertical_alignment="center", wrap=False):
        status = blocks.chip(STATUSES[case.status] if case else "Not filed yet")
        elsewhere = case and case.is_open and case.assignee != place.seat.actor.id
        whose = f" with {_holder(place, case)}" if case and elsewhere else ""
        blocks.say(blocks.tag("strong", applicant.nickname), " ", status, whose)
        kind: Literal["primary", "secondary"] = "primary" if case and case.is_open else "secondary"
        if case and not elsewhere and st.button("Review", key=f"review-{applicant.key}", type=kind):
            st.session_state.get("seen", {}).pop(case.reference, None)
            as_teacher = {session.HEARING: place.class_.code} if place.seat == place.class_.teachers_seat else {}
            menu.open_page("case", reference=case.reference, **as_teacher)


def reveal(place: Place) -> None:
    for pair in place.pairs:
        if truth := pair.truth:
            outcome = f"The refusal was {pair.outcome}." if pair.outcome else "The dispute was not decided."
            blocks.banner(
                "maybe" if pair.right is None else "yes" if pair.right else "no",
                f"The borrower that {pair.applicant} played {'repaid' if truth.repaid else 'did not repay'} the loan.",
                f"{outcome} The brief was: {KINDS[truth.kind].lower()}.",
                "One loan cannot show whether the decision was sound: good grounds can lose, and none can win.",
            )


def leaving() -> None:
    if confirmed("Leave the class", "You can come back to your place with the class code.", "Yes, leave"):
        students.leave(session.workspace(), session.visitor())
        menu.open_page("start")


def offer_document(uploads: Tray, sent: Sequence[Attachment] = ()) -> None:
    place = session.place()
    document = place.seat.brief.document if place and place.seat.brief else None
    if document and document not in uploads and not students.is_attached(document, sent):
        st.button("Attach the document from my brief", on_click=uploads.append, args=[document])


def proof_check(case: Case) -> None:
    """In class, this stands for the officer's own check of a document."""
    if place := session.place():
        if proof := place.proven_by(case):
            blocks.banner("yes", "The demo document is genuine.", f"It proves: {proof}.")
        else:
            blocks.banner("no", "No genuine document is attached.", "You can ask for proof of a claim.")
