"""The applicant's eight steps: their order, headings, and the way from each to the next."""

from typing import NamedTuple

import streamlit as st

from contest_core.paths import APP_FOLDER
from contest_core.services.deployment import Deployment, PanelName
from contest_core.services.inquiry import Inquiry
from contest_core.ui import blocks, session
from contest_core.verdict import phrases


class Step(NamedTuple):
    title: str
    icon: str


STEPS = {
    "start": Step("Start", "home"),
    "decision": Step("My decision", "description"),
    "intuitions": Step("My intuitions", "lightbulb"),
    "explanations": Step("Explanations", "search"),
    "corrections": Step("Correct my data", "edit"),
    "opinions": Step("Second opinions", "groups"),
    "evidence": Step("New evidence", "note_add"),
    "verdict": Step("Verdict", "balance"),
}


def page(name: str) -> st.Page:
    title, icon = STEPS[name]
    path = APP_FOLDER / "pages" / "applicant" / f"{name}.py"
    return st.Page(path, title=title, icon=f":material/{icon}:", url_path=name, default=name == "start")


def heading(name: str) -> None:
    """The step's title, under a line that says where we are and whom it is about."""
    where, inquiry = f"Step {list(STEPS).index(name) + 1} of {len(STEPS)}", session.journey().inquiry
    if inquiry:
        who = f"Row {inquiry.applicant.id}" if inquiry.applicant.id else "Your entry"
        where += f" · {who}, {phrases.outcome(inquiry.decision.approved)} by model “{inquiry.deployment.name}”"
    blocks.say(where, kind="where")
    st.title(STEPS[name].title, anchor=False)


def begin(name: str) -> Inquiry:
    """Open a step that needs an applicant, or send the visitor to choose one."""
    heading(name)
    inquiry = session.journey().inquiry
    if inquiry is None:
        blocks.banner("info", "Choose an applicant first.", "This step is about one person's decision.")
        go_to("decision", "Choose an applicant")
        st.stop()
    return inquiry


def go_to(name: str, label: str, *, primary: bool = True) -> None:
    if st.button(label, type="primary" if primary else "secondary"):
        st.switch_page(page(name))


def onward(name: str) -> None:
    names = list(STEPS)
    at = names.index(name)
    st.divider()
    with st.container(horizontal=True, horizontal_alignment="distribute"):
        go_to(names[at - 1], "Back", primary=False)
        if at + 1 < len(names):
            go_to(names[at + 1], f"Next: {STEPS[names[at + 1]].title}")


def trained(deployment: Deployment, *panels: PanelName) -> bool:
    """Whether these panels are ready. If not, show their progress, and rerun the page when they are."""
    if all(map(deployment.is_trained, panels)):
        return True
    deployment.train_in_background()
    _progress(deployment, panels)
    return False


@st.fragment(run_every=1)
def _progress(deployment: Deployment, panels: tuple[PanelName, ...]) -> None:
    if all(map(deployment.is_trained, panels)):
        st.rerun()
    if deployment.training_failed:
        blocks.banner("error", "The rival models could not be trained.", "The server's log gives the cause.")
        return
    panel: PanelName = "witnesses" if deployment.is_trained("rivals") else "rivals"
    done, total = deployment.progress.get(panel, (0, 0))
    what = "rival models" if panel == "rivals" else "models for new evidence"
    count = f": {done} of {total}" if total else ""
    st.progress(done / (total or 1), f"Training {what}{count}. This happens once, and you can go on meanwhile.")
