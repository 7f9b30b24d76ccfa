"""A decision column that is misread is named as such, and an import says which batch it is."""

import pandas as pd
import pytest


@pytest.fixture
def bring(contest, german, refused, tmp_path):
    def run(decisions, *options, count=12):
        table = pd.DataFrame([german.applicant(row).values for row in refused[:count]])
        stated = {} if decisions is None else {"decision": decisions}
        table.assign(id=refused[:count], **stated).to_csv(tmp_path / "decided.csv", index=False)
        return contest("decisions", "import", tmp_path / "decided.csv", *options)

    return run


def test_a_value_that_is_missing_or_stray_is_named(bring):
    for decisions in (["approved", "declined"] * 6, "approved"):
        code, _, error = bring(decisions, "--approved", "yes")
        assert code == 2
        assert "'yes' is not in this column, which holds 'approved'" in error
    assert "'lapsed' is in line 13." in bring(["declined"] * 10 + ["approved", "lapsed"], "--approved", "approved")[2]


def test_a_reversed_value_is_named_with_the_way_back(bring, contest):
    _, output, warnings = bring("declined", "--approved", "declined")
    batch = output.partition("This is batch ")[2].partition(".")[0]
    assert "probably reversed" in warnings
    assert f"contest decisions remove {batch}" in warnings
    assert contest("decisions", "remove", batch)[0] == 0
    code, _, warnings = bring("declined", "--approved", "approved")
    assert code == 0
    assert "reversed" not in warnings


@pytest.mark.parametrize("word", ["Approved", "Withdrawn", "Awaiting documents", "R"])
@pytest.mark.parametrize("others", [0, 6])
def test_the_only_other_word_is_no_refusal_unless_it_says_so(bring, contest, word, others):
    decisions = ["Accept"] * others + [word] * (12 - others)
    assert bring(decisions, "--approved", "Accept")[0] == 2
    assert contest("decisions", "list", "--json")[1] == ""
    if word == "R":
        assert "both" in bring(decisions, "--approved", word, "--refused", word)[2]
        assert f"{12 - others} refusals" in bring(decisions, "--approved", "Accept", "--refused", word)[1]


def test_an_import_that_adds_to_stored_decisions_does_not_pass_for_their_batch(bring):
    assert "This is batch 1." in bring(None, count=13)[1]
    _, output, warnings = bring("declined", "--approved", "declined")
    assert "This is batch" not in output
    assert "12 were stored before" in output
    assert "decisions remove 1" not in warnings
    assert "--application" in warnings
    assert "1 is new, and is batch 2." in bring(None, count=14)[1]


def test_a_decision_that_is_stored_under_another_model_names_that_model(bring):
    bring(None, count=1)
    code, _, error = bring(None, "--model", "paper-deep", count=1)
    assert code == 2
    assert "decided by the model standard" in error
