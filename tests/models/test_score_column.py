"""What is said about the column of a lender's own scores."""

from sklearn.linear_model import LogisticRegression
from skops import io as skops

from tests.lender import history


def test_an_input_is_no_score_and_success_is_no_warning(init, contest, tmp_path):
    table = history(200)
    inputs = ["Income", "Late payments"]
    model = LogisticRegression().fit(table[inputs], table.Outcome)
    skops.dump(model, file := tmp_path / "model.skops")
    init("--no-model", "--scores", "own", table=table.assign(own=model.predict_proba(table[inputs])[:, 1]))
    code, _, error = contest("models", "add", file, "--scores", "income")
    assert code == 2
    assert "Income is one of the model's inputs" in error
    assert "\nThe model reproduces own" in "\n" + contest("models", "add", file, "--scores", "own")[2]
