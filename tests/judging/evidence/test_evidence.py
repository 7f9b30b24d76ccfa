from types import SimpleNamespace

import numpy as np
import pytest

from contest_core.intervals import Share
from contest_core.judging.evidence.corrections import correct
from contest_core.judging.evidence.multiplicity import Vote
from contest_core.judging.evidence.overruling import Measured, break_even_ratio
from contest_core.judging.evidence.track_record import TrackRecord, calibration
from contest_core.judging.grounds import correction, multiplicity
from contest_core.judging.grounds.standards import Standards
from contest_core.models import Decision
from tests.support import black_box, inquire, uniform_space

REFUSED = Decision(0.4, 0.5, "m")


def votes(approving, decision=REFUSED, gap=0.02):
    scores = decision.threshold + np.where(np.arange(200) < approving, gap, -gap)
    return Vote(scores, ("forest", "logistic") * 100, decision)


def test_rivals_on_the_threshold_refuse():
    vote = Vote(np.array([0.6, 0.7, 0.71]), ("tree",) * 3, Decision(0.6, 0.7, "m"))
    assert vote.approval == vote.by_family["tree"] == Share(1, 3)


def test_theta_is_the_minority_and_dissent_is_not():
    assert votes(190).theta == 0.05
    assert votes(190).dissent.value == 0.95
    assert votes(190, Decision(0.6, 0.5, "m")).dissent.value == 0.05
    assert votes(100).theta_interval == (pytest.approx(0.4287, abs=1e-4), 0.5)
    assert [votes(2).spread, votes(80).spread, votes(80, gap=0.2).spread] == ["agreed", "bunched", "wide"]


@pytest.mark.parametrize(
    ("approving", "ground", "close"), [(45, 0, 0), (60, 0, 1), (110, 0, 1), (115, 1, 0), (200, 1, 0)]
)
def test_the_lower_bound_of_dissent_decides(approving, ground, close):
    vote = votes(approving)
    inquiry = SimpleNamespace(vote=vote, settings=Standards(), proven=False, void=lambda panel: None)
    assert multiplicity.outvotes(vote, inquiry.settings.dissent) == ground
    assert bool(multiplicity.close_call(inquiry)) == close


def test_the_track_record_by_hand():
    rivals = np.array([[0.9, 0.9, 0.1, 0.1, 0.9]] * 3 + [[0.1, 0.9, 0.9, 0.1, 0.9]])
    record = TrackRecord(np.array([0.3, 0.5, 0.1, 0.1, 0.9]), rivals, np.array([True, False, True, False, True]))
    groups = record.refusals_by_dissent([Decision(score, 0.5, "model") for score in record.deployed])
    assert list(groups.values()) == [Share(0, 1), Share(0, 0), Share(1, 1), Share(1, 2)]
    assert record.accuracies(0.5)[0] == 0.6
    assert [band.repaid for band in calibration(record.deployed, record.repaid, 2)] == [Share(2, 4), Share(1, 1)]


def test_the_smallest_sets_of_corrections():
    subject = black_box(uniform_space("a", "b", "c", "d", "e"), lambda rows: rows.sum(axis=1) / 200, [10] * 5)
    result = correct(subject, {"a": 70, "b": 40, "c": 40, "d": 5, "e": 10})
    assert result.smallest_sets == (("a",), ("b", "c"))
    assert [(c.field, c.decisive, c.effect < 0) for c in result.corrections] == [(n, False, n == "d") for n in "abcd"]
    assert [c.decisive for c in correct(subject, {"b": 40, "c": 40, "d": 11}).corrections] == [True, True, False]


def test_a_helpful_correction_does_not_count_without_the_harmful_one():
    subject = black_box(uniform_space("a", "b"), lambda rows: rows.sum(axis=1) / 200, [40, 50])
    result = correct(subject, {"a": 60, "b": 0})
    assert not result.flips
    assert "worsen the score from 0.45 to 0.30" in correction.note(result)


def test_an_edit_to_any_level_scores_like_the_model_itself(home):
    deployment = home.deployment("all-fields")
    subject = inquire(home, 929, "all-fields").subject
    encoder = deployment.model.encoder
    estimator = deployment.fitting.recipe.estimator().fit(
        encoder.transform(deployment.space.rows), deployment.space.repaid
    )
    edits = [{field.name: code} for field in subject.schema.fields for code in field.codes]
    rows = np.array([subject.schema.encode(home.dataset.applicant(929).values | edit) for edit in edits])
    direct = estimator.predict_proba(encoder.transform(rows))[:, 1]
    assert [correct(subject, edit).after.probability_good for edit in edits] == direct.tolist()


@pytest.mark.parametrize("offered", [{"savings_status": "A65"}, {"savings_status": "A65", "other_parties": "A103"}])
def test_averaging_out_is_the_mean_over_training_rows(home, offered):
    inquiry = inquire(home, 929, evidence=offered)
    retrained = home.deployment().others.retrained
    rows = inquiry.subject.copies(800)
    rows[:, [5, 9]] = retrained.space.rows[:, [5, 9]]
    assert inquiry.if_true.measured.averaged == pytest.approx(retrained.panel.scores(rows).mean(axis=1))
    for name, value in offered.items():
        rows[:, inquiry.schema.column(name)] = inquiry.schema[name].encode(value)
    assert inquiry.if_true.measured.with_evidence == pytest.approx(retrained.panel.scores(rows).mean(axis=1))


def test_evidence_must_cross_in_four_of_five_draws():
    def overrules(without, with_it):
        return Measured({}, np.array(with_it), np.array(without), REFUSED).overrules

    assert overrules([0.4] * 5, [0.6, 0.6, 0.6, 0.6, 0.5])
    assert not overrules([0.4] * 5, [0.6, 0.6, 0.6, 0.5, 0.5])
    assert not overrules([0.55] * 5, [0.6] * 5)


def test_the_break_even_ratio_lands_on_the_threshold():
    odds = break_even_ratio(Decision(0.3, 0.7, "m")) * 0.3 / 0.7
    assert odds / (1 + odds) == pytest.approx(0.7)
    assert [break_even_ratio(Decision(score, 0.5, "m")) for score in (0, 1)] == [None, None]
