"""A page says that nothing was saved only if nothing was."""

import pytest

from contest_core.desk import Desk
from contest_core.desk.access import demo
from contest_core.desk.models import keeping
from contest_core.errors import ConflictError, UnavailableError
from contest_core.oversight.fairness import candidates, reviews
from contest_core.schema import Condition
from contest_core.ui.jobs import MODELS
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.jobs import Job
from tests.pages import Visitor

pytestmark = pytest.mark.usefixtures("few_rivals")


@pytest.fixture
def desk(folder) -> Desk:
    workspace = WorkspaceFolder(folder)
    demo.take_role(workspace, "a visitor", "Demo officer 1")
    return demo.desk_of(workspace, "a visitor", exposed=False)


def answer(desk):
    return reviews.answer(desk, reviews.resume(desk, 1), "biased")


@pytest.fixture
def course(desk):
    reviews.start(desk, [Condition(field="age", at_most=25)])
    return answer(desk)


def save_on_the_page(monkeypatch, meanwhile):
    store = keeping.store

    def slow_store(*arguments):
        name = store(*arguments)
        meanwhile()
        return name

    monkeypatch.setattr(keeping, "store", slow_store)
    visitor = Visitor().open("fairness", part="Result")
    visitor.app.session_state["part"] = "Result"
    visitor.click("Save as a model version").wait()
    visitor.app.session_state["desk"].workspace.jobs.start(MODELS, Job("other", "Somebody else's"), lambda _: ())
    return visitor.wait().open("fairness", part="Result").text


def test_a_review_may_go_on_while_its_candidate_is_saved(desk, course, monkeypatch):
    text = save_on_the_page(monkeypatch, lambda: answer(desk))
    assert "Nothing was saved" not in text
    assert "The candidate is saved as model v1. The review has changed since" in text
    (review,) = reviews.listing(desk)
    assert len(review.rounds) == 2
    assert review.candidate == ""


def test_an_answer_that_was_taken_back_leaves_the_candidate_the_reviews_own(desk, course, monkeypatch):
    save_on_the_page(monkeypatch, lambda: reviews.undo(desk, answer(desk).review))
    assert reviews.listing(desk)[0].candidate == "v1"


def test_a_review_that_changed_before_the_click_stores_nothing(desk, course):
    answer(desk)
    with pytest.raises(ConflictError):
        candidates.keep(desk, course)
    assert desk.workspace.versions == {}


def test_a_job_that_fails_after_storing_a_model_names_it(course, monkeypatch):
    def outage():
        raise UnavailableError("The database is down.")

    text = save_on_the_page(monkeypatch, outage)
    assert "Nothing was saved" not in text
    assert "v1 was added while it ran" in text
