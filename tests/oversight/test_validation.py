import json

import numpy as np
import pytest
from sklearn.metrics import roc_auc_score

from contest_core.desk.casework import officer_steps
from contest_core.desk.decisions import stored_decisions
from contest_core.judging.evidence.control import against_control
from contest_core.judging.evidence.track_record import auc_gap
from contest_core.judging.rules.kinds import advice_rooms
from contest_core.oversight import alike, validation, validation_words
from contest_core.store.queue import Filter
from tests.lender import history
from tests.office import Office
from tests.support import inquire


def world(seed, effect):
    """Refusals whose score is their true chance. One ground only follows the score, and one knows more."""
    rng = np.random.default_rng(seed)
    scores = rng.uniform(0.1, 0.5, 600)
    knows = rng.random(600) < 0.25
    picked = {"near": scores + rng.normal(0, 0.02, 600) > 0.42, "knows": knows, "none": scores < 0}
    return picked, scores, rng.random(600) < scores + effect * knows


def test_nothing_is_found_on_shuffled_outcomes_and_a_planted_effect_is():
    false_alarms = found = 0
    for seed in range(40):
        picked, scores, repaid = world(seed, 0.5)  # 80% repay against the control's 58%, or four standard errors
        near, knows, none = against_control(picked, scores, repaid)
        assert near.control["mean"] == pytest.approx(repaid[np.argsort(-scores)[: near.refusals]].mean())
        assert knows.repaid["mean"] == repaid[picked["knows"]].mean()
        assert none.repaid["mean"] is None
        found += knows.beats_control and not near.beats_control
        shuffled = against_control(picked, scores, np.random.default_rng(seed).permutation(repaid))
        false_alarms += any(line.beats_control for line in shuffled)
    assert found >= 35
    assert false_alarms <= 3


def test_the_gap_in_auc_has_the_interval_of_a_bootstrap():
    rng = np.random.default_rng(0)
    repaid = rng.random(400) < 0.7
    own, other = repaid + rng.normal(0, [[1], [1.5]], (2, 400))
    gap, low, high = auc_gap(own, other[None], repaid)
    gaps = [
        roc_auc_score(repaid[at], own[at]) - roc_auc_score(repaid[at], other[at])
        for at in rng.integers(400, size=(300, 400))
    ]
    assert gap == pytest.approx(roc_auc_score(repaid, own) - roc_auc_score(repaid, other))
    assert high - low == pytest.approx(2 * 1.96 * np.std(gaps), rel=0.15)


def test_the_command_uses_unseen_rows_only_and_the_officer_is_told_what_it_showed(init, contest, folder, tmp_path):
    assert init(table=history(250))[0] == 0
    desk = Office(folder).first
    later = history(300, seed=9)
    assert "has not been shown" in validation_words.for_officer("close_call", validation.latest(desk))
    code, output, told = contest("validate", "--json")
    assert code == 0
    assert "each fifth of all 250 loans" in told
    assert "loans that were granted" in told
    assert {"multiplicity", "continuity", "epistemic"} < {json.loads(line)["ground"] for line in output.splitlines()}

    later.to_csv(tmp_path / "later.csv", index=False)
    with (tmp_path / "later.csv").open("a") as file:
        history(250).to_csv(file, index=False, header=False)
    assert "200 rows were left out" in contest("validate", tmp_path / "later.csv")[2]
    later.to_csv(tmp_path / "later.csv", index=False)
    everyone = json.loads(contest("validate", tmp_path / "later.csv", "--json")[1].splitlines()[0])
    refused = [line.split(",")[2] == "false" for line in contest("score", tmp_path / "later.csv")[1].splitlines()[1:]]
    assert everyone["refusals"] == sum(refused)
    assert everyone["repaid"]["mean"] == (later.Outcome[refused] == "repaid").mean()
    assert contest("validate")[0] == 0
    assert validation.latest(desk).rows == "file"  # which the test rows do not replace
    assert "not that the person is a better risk" in validation_words.for_officer(
        "all", validation.latest(desk).of("all")
    )


def test_the_desk_learns_from_an_accepted_correction(office, refused, home):
    deployment = office.workspace.deployment()
    stored_decisions.record(office.operator, deployment, list(map(home.dataset.applicant, refused)), 0.5)
    case = office.decide(office.rule(office.file(office.applicant(735), {"duration": 6}), "accepted"), "overturned")
    ((reference, claim),) = alike.settled(office.first)
    same = [row for row in refused if row != 735 and home.dataset.applicant(row).values["duration"] == 36]
    expected = [str(row) for row in same if inquire(home, row, corrections={"duration": 6}).if_true.corrected.flips]
    assert expected
    assert alike.others(office.first, reference, claim.key) == (sorted(expected), len(refused) - 1, 0)
    assert office.workspace.often_wrong() == {"duration": 1}

    filed = [case, *(office.file(office.applicant(row)) for row in refused[:4] if row != 735)]
    means = {
        c.reference: deployment.others.rivals.scores(home.dataset.rows[[int(c.snapshot.application)]]).mean()
        for c in filed
    }
    listed = officer_steps.page(office.first, Filter(show="all", order="opinion")).rows
    assert [row.reference for row in listed] == sorted(means, key=means.get, reverse=True)


def test_what_is_said_of_each_reason_and_of_recourse_agrees_with_trying_every_value(home, refused):
    for row in refused[:6]:
        ways = (inquiry := inquire(home, row)).alternatives
        for room in advice_rooms(inquiry.subject, ways.rooms, ways.rules):
            field = inquiry.schema.fields[room.column]
            rows = inquiry.subject.copies(len(values := room.values(field, 30_000)))
            rows[:, room.column] = values
            assert ways.alone(field.name) == ("found" if inquiry.subject.model.approves(rows).any() else "none_exists")
        assert ways.alone("age") == "not_open"
        assert ways.recourse() == "found"
    locks = {field.name: {"locked": True} for field in inquiry.schema.fields if field.name != "own_telephone"}
    assert inquire(home, 735, options={"limits": locks}).alternatives.recourse() == "none_exists"
