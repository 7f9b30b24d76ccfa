import numpy as np
import pytest
import skops.io
from sklearn.ensemble import RandomForestClassifier
from sklearn.neighbors import KNeighborsClassifier

from contest_core.desk.access import demo
from contest_core.desk.models import model_versions
from contest_core.desk.upkeep import admin
from contest_core.errors import ConflictError, DeniedError, InputError
from contest_core.oversight.fairness import candidates, overview, referrals, reviews
from contest_core.schema import Condition
from contest_core.store import chain, models
from contest_core.workspace import panels
from tests.lender import history
from tests.office import Office
from tests.pages import Visitor

YOUNG = [Condition(field="age", at_most=25)]
sqlite = pytest.mark.parametrize("office", ["sqlite"], indirect=True)


def begin(office, groups=YOUNG):
    return reviews.resume(office.first, reviews.start(office.first, groups).number)


def test_each_answer_teaches_its_rows_and_undo_takes_it_back(office):
    course = begin(office)
    sizes = []
    asked = []
    for given in ("wrong", "biased", "right", "other_fields", "skipped"):
        asked.append(course.question)
        left = [row for row in course.review.pool if row not in [question.row for question in asked[:-1]]]
        nearest = np.abs(course.model.score(course.deployment.space.rows[left]) - 0.5).min()
        assert abs(asked[-1].decision.probability_good - 0.5) == pytest.approx(nearest)
        sizes.append(len(course.learned().rows))
        course = reviews.answer(office.first, course, given, ["duration"])
    assert np.diff([*sizes, len(course.learned().rows)]).tolist() == [1, 2, 1, 6, 0]
    labels = course.learned(whole_pool=True).repaid
    assert [labels[q.row] == q.decision.approved for q in asked[:4]] == [False, True, True, True]
    resumed = reviews.resume(Office(office.workspace.path).second, course.review.number)
    assert resumed.review == course.review
    assert resumed.measures == course.review.course[-1]
    review = reviews.undo(office.first, reviews.undo(office.first, course.review))
    assert reviews.resume(office.first, review.number).question.effects == asked[3].effects
    with pytest.raises(ConflictError):
        reviews.answer(office.second, resumed, "right")


@sqlite
def test_the_tally_shows_a_reviewer_who_is_harsh_to_one_group(office):
    course = begin(office, [Condition(field="age", at_most=33)])
    harsh = 0
    missed = 0
    for _ in range(14):
        asked = course.question
        wrong = asked.decision.approved != (asked.repaid and not asked.deprived)
        harsh += asked.repaid and asked.deprived
        missed += not wrong and (bool(asked.biased_by) or asked.repaid != asked.decision.approved)
        course = reviews.answer(office.first, course, "wrong" if wrong else "right")
    review = course.review
    assert review.against_the_record(True) == (harsh, 0)
    assert review.against_the_record(False) == (0, 0)
    assert sum(review.tally("left_out", side).trials for side in (True, False)) == missed > 0
    widths = [np.mean(np.abs(list(measures.gaps["age"].values()))) for measures in review.course]
    tallies = [review.tally(kind, side) for kind in ("made", "left_out", "none_due") for side in (True, False)]
    assert sum(share.hits for share in tallies) == (np.diff(widths) > 1e-9).sum() > 0


def test_a_dispute_is_asked_about_never_labelled_by_its_outcome_and_can_be_erased(office):
    case = office.file(office.applicant(), {"duration": 6})
    course = begin(office)
    size = len(course.learned().rows)
    with pytest.raises(InputError, match="No correction"):
        referrals.refer(office.first, case.reference, "corrected")
    office.rule(case, "accepted")
    office.decide(case, "overturned")
    assert reviews.resume(office.first, 1).question.reference == ""
    referrals.refer(office.first, case.reference, "corrected")
    course = reviews.resume(office.first, 1)
    assert course.question.reference == case.reference
    assert course.question.repaid is None
    assert course.question.point[1] == 6
    assert len(course.learned().rows) == size
    refuse = "wrong" if course.question.decision.approved else "right"
    assert not reviews.answer(office.first, course, refuse).learned().repaid[-1]
    referrals.refer(office.first, case.reference, None)
    assert len(reviews.resume(office.first, 1).learned().rows) == size + 1
    admin.erase(office.admin, case.reference)
    assert len(reviews.resume(office.first, 1).learned().rows) == size
    assert admin.verify(office.admin).faults == []


@sqlite
@pytest.mark.parametrize("when", ["afterwards", "while it is saved", "in the first release's format"])
def test_a_saved_candidate_keeps_no_row_of_an_erased_person(office, few_rivals, monkeypatch, when):
    for size in ("RIVALS", "DRAWS"):
        monkeypatch.setattr(panels, size, 1)

    def amounts(name):
        stored = models.load(office.workspace.models / name / "training.npz").arrays["rows"]
        assert stored.tolist() == office.workspace.deployment(name).training.rows.tolist()
        return stored[800:, office.workspace.dataset.schema.column("credit_amount")].tolist()

    cases = [office.file(office.applicant(row)) for row in (735, 125)]
    own, other = ([case.snapshot.record["credit_amount"]] * 2 for case in cases)
    for case in cases:
        referrals.refer(office.first, case.reference, "biased")
    course = reviews.answer(office.first, reviews.answer(office.first, begin(office), "biased"), "biased")
    if when == "while it is saved":
        admin.erase(office.admin, cases[0].reference)
        assert amounts(candidates.keep(office.first, course)) == other
        return
    name = candidates.keep(office.first, course)
    assert amounts(name) == own + other
    if when != "afterwards":
        arrays = models.load(path := office.workspace.models / name / "training.npz").arrays
        models.save(path, models.Stored({"rows": arrays["rows"], "repaid": arrays["repaid"]}, {}))
        other = []  # nothing says whose its rows are
    for case in cases:
        referrals.refer(office.first, case.reference, None)
    model_versions.activate(office.admin, name)
    child = candidates.keep(office.first, reviews.answer(office.first, begin(office), "right"))
    fingerprint = office.workspace.deployment(name).model.fingerprint
    admin.erase(Office(office.workspace.path).admin, cases[0].reference)
    assert amounts(name) == amounts(child) == other
    assert office.workspace.decider(name, fingerprint)


@sqlite
def test_the_candidate_is_what_was_compared_and_only_an_admin_activates_it(office, few_rivals, contest):
    course = begin(office)
    assert candidates.contrast(office.first, course).changed == [], "with no answers, it is the active model"
    for given in ("biased", "wrong"):
        course = reviews.answer(office.first, course, given)
    contrast = candidates.contrast(office.first, course)
    name = candidates.keep(office.first, course)
    new = office.workspace.deployment(name)
    old = office.workspace.deployment()
    assert old.name == "standard"
    assert len(new.training.rows) == 801
    assert new.others.test_scores == pytest.approx(contrast.after.scores)
    flipped = (new.others.test_scores > 0.5) != (old.others.test_scores > 0.5)
    assert [int(line[0]) for line in contrast.changed] == old.dataset.split[1][flipped].tolist()
    assert sum(sum(contrast.changes("age", side)[1:]) for side in (True, False)) == flipped.sum()
    with pytest.raises(DeniedError):
        model_versions.activate(office.first, name)
    model_versions.activate(office.admin, name)
    with office.workspace.database.reading() as connection:
        assert [(e.action, e.actor) for e in chain.entries(connection, name)][-1] == ("model activated", "admin")
    assert new.model.fingerprint in contest("assess", "--row", 735, "--json")[1]


@pytest.mark.parametrize(
    "estimator", [RandomForestClassifier(10), KNeighborsClassifier(25)], ids=["trees", "black box"]
)
@pytest.mark.usefixtures("uncompiled_shap")
def test_an_imported_model_with_a_recipe_is_reviewed_for_two_fields(init, folder, tmp_path, estimator):
    table = history()
    skops.io.dump(estimator.fit(table[["Late payments", "Age", "Sex"]], table.Outcome), tmp_path / "model.skops")
    assert init("--model-file", tmp_path / "model.skops")[0] == 0
    office = Office(folder)
    course = begin(office, [Condition(field="Age", at_most=30), Condition(field="Sex", levels=("2",))])
    course = reviews.answer(office.first, course, "biased")
    assert list(course.review.start.gaps) == ["Age", "Sex", "all at once"]
    scores = candidates.contrast(office.first, course).after.scores
    assert office.workspace.deployment(candidates.keep(office.first, course)).others.test_scores == pytest.approx(
        scores
    )


def test_a_model_without_a_recipe_gets_the_overview_and_the_reason(init, folder):
    assert init("--model-function", "tests.lender:score")[0] == 0
    office = Office(folder)
    older = [Condition(field="Age", above=50)]
    assert overview.of_active(office.first, older).comparisons["Age"].gaps["statistical_parity"].interval
    with pytest.raises(InputError, match="cannot train it again"):
        reviews.start(office.first, older)
    demo.take_role(office.workspace, "a visitor", "Demo officer 1")
    text = Visitor().open("fairness").text
    assert all(part in text for part in ("Statistical parity", "There is no review loop", "cannot train it again"))
