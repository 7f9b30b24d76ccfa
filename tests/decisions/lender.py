"""A lender with a scorecard, a derived ratio, two knock-outs and a band, and its decisions in plain pandas."""

import numpy as np
import pandas as pd

from tests.models.test_scorecards import card, points_of

DERIVED = "burden = `Loan amount` / Income"
CUTOFF = 390
BAND = 370
POLICY = f"""
[[refuse]]
name = "arrears"
when = "late_payments >= 4"
reason = "Four or more payments were late."

[[refuse]]
name = "burden"
when = "burden > 2.5"
reason = "The loan is over 2.5 times your income."

[refer]
from = {BAND}
"""


def write_files(folder):
    ratio = [("burden", "< 1", 30), ("burden", ">= 1", 4)]
    pd.concat([card(), pd.DataFrame(ratio, columns=card().columns)]).to_csv(folder / "card.csv", index=False)
    (folder / "policy.toml").write_text(POLICY)
    return ["--model-file", folder / "card.csv", "--cutoff", CUTOFF, "--policy", folder / "policy.toml"]


def decided(table):
    burden = table["Loan amount"] / table["Income"]
    points = points_of(table) + np.where(burden < 1, 30, 4)
    fired = pd.DataFrame({"arrears": table["Late payments"] >= 4, "burden": burden > 2.5})
    outcome = np.select([fired.any(axis=1) | (points < BAND), points < CUTOFF], ["refused", "referred"], "approved")
    rules = [";".join(fired.columns[row]) for row in fired.to_numpy()]
    return table.assign(points=points, outcome=outcome, rules=rules)
