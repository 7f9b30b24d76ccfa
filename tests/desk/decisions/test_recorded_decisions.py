"""A decision column that is misread is named as such, and an import says which batch it is."""

import pandas as pd
import pytest


@pytest.fixture
def bring(contest, german, refused, tmp_path):
    def run(decisions, *options):
        table = pd.DataFrame([german.applicant(row).values for row in refused[:12]])
        table.assign(id=refused[:12], decision=decisions).to_csv(tmp_path / "decided.csv", index=False)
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
