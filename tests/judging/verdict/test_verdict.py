from collections import Counter

import pytest
from scipy.stats import binomtest

from contest_core import open_workspace
from contest_core.explainers import lime
from contest_core.journey.examples import examples
from contest_core.judging.evidence.overruling import break_even_ratio
from contest_core.judging.grounds.judging import judge
from contest_core.judging.verdict import guidance, phrases
from tests.support import inquire


@pytest.fixture(scope="module")
def demo(home):
    return {example.title: example for example in examples(home)[0]}


def test_each_example_shows_the_ground_that_it_names(home, demo):
    verdicts = {
        t: judge(inquire(home, e.row, corrections=e.claims.corrections, evidence=e.claims.evidence))
        for t, e in demo.items()
    }
    assert {t: (v.if_proven, v.findings and v.findings[0].ground) for t, v in verdicts.items()} == {
        "Second opinions": ("epistemic", "multiplicity"),
        "Wrong data": ("epistemic", "correction"),
        "New evidence": ("normative", "overruling"),
        "Similar records, different answers": ("somewhere_contestable", "continuity"),
        "Nothing found": ("none", ()),
    }


def test_verdicts_tell_people_apart_and_peers_are_counted_rightly(home, refused):
    verdicts = [judge(inquire(home, row)) for row in refused]
    assert {verdict.level.overturns for verdict in verdicts} == {False, True}
    for row, verdict in zip(refused, verdicts, strict=True):
        approving = int((home.deployment().others.rivals.scores(home.dataset.rows[[row]]) > 0.5).sum())
        most = binomtest(approving, 200).proportion_ci(method="wilson").low > 0.5
        assert verdict.level.overturns == most
    findings = [finding for verdict in verdicts for finding in verdict.findings]
    counts = Counter(finding.assumption for finding in findings)
    assert all((f.shared_by.hits, f.shared_by.trials) == (counts[f.assumption], len(refused)) for f in findings)


@pytest.mark.parametrize("title", ["Wrong data", "New evidence"])
def test_a_claim_raises_the_level_only_once_proven(home, demo, title):
    claims = {"corrections": demo[title].claims.corrections, "evidence": demo[title].claims.evidence}
    claimed, proven = (judge(inquire(home, demo[title].row, proven=flag, **claims)) for flag in (False, True))
    assert claimed.findings[0].conditional
    assert not claimed.level.overturns
    assert proven.level == claimed.if_proven
    assert "if you can prove" in guidance.answer(claimed).headline


def test_other_evidence_counts_only_when_an_officer_judges_it_strong_enough(home, demo):
    def verdict(**claims):
        return judge(inquire(home, demo["Nothing found"].row, other_evidence=("a new job",), **claims))

    needed = break_even_ratio(inquire(home, demo["Nothing found"].row).decision)
    assert verdict().if_proven == verdict(judged_ratio=needed).level == "none"
    assert verdict(judged_ratio=needed * 1.01).level == "normative"


def test_a_training_row_gets_no_level_from_the_vote_however_it_arrives(home, workspace):
    deployment = home.deployment()
    train = home.dataset.split[0]
    dissent = (deployment.others.rivals.scores(deployment.space.rows) > 0.5).mean(axis=0)
    row = int(train[(dissent * (deployment.model.score(deployment.space.rows) <= 0.5)).argmax()])
    typed = {name: home.dataset.applicant(row).values[name] for name in deployment.fields}
    for result in (workspace.assess(row), workspace.assess(applicant=typed, evidence={"savings_status": "A65"})):
        assert result["training_row"]
        assert result["multiplicity"]["dissent_interval"][0] > 0.5
        assert result["verdict"]["if_proven"] not in ("epistemic", "normative")
        assert any("count for nothing" in note for note in result["verdict"]["notes"])


def test_only_the_lenders_adoption_lifts_a_reason_rule(folder, workspace):
    rule = {"kind": "reason", "conditions": [{"field": "duration", "above": 31}]}
    assert workspace.assess(735, rules=[rule])["verdict"]["if_proven"] == "somewhere_contestable"
    (folder / "settings.toml").write_text('[[adopted_rules]]\nconditions = [{ field = "duration", above = 31 }]')
    verdict = open_workspace(folder).assess(735, rules=[])["verdict"]
    assert verdict["level"] == "none"
    assert verdict["if_proven"] == "epistemic"


def test_a_broken_explainer_is_named_and_the_rest_stands(workspace, monkeypatch):
    monkeypatch.setattr(lime, "explain", lambda *_, **__: 1 / 0)
    result = workspace.assess(929, model="paper-deep")
    assert result["lime"] is None
    assert result["failed"] == ["lime"]
    assert result["verdict"]["missing"] == ["The wrong direction"]
    assert result["verdict"]["level"] == "somewhere_contestable"
    assert "Not every check" in str(result)


def test_a_shown_score_is_on_the_right_side_of_the_threshold():
    assert [phrases.score(score, 0.5) for score in (0.4123, 0.5, 0.50004, 0.4996)] == [
        "0.41",
        "0.50",
        "0.50004",
        "0.4996",
    ]
