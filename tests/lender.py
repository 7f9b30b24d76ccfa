"""A made-up lender's history, with the oddities that real ones have."""

import numpy as np
import pandas as pd

INIT = ["--target", "Outcome", "--good", "repaid"]
NUMBERS = ["Loan amount", "Income", "Debt ratio", "Late payments", "Age"]
LEVELS = ["Job", "Grade", "Sex"]


def history(rows=500, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame(
        {
            "Customer no": 7000 + 13 * np.arange(rows),
            "Loan amount": rng.gamma(3, 900, rows).round(2),
            "Income": rng.normal(2600, 700, rows).round(),
            "Debt ratio": np.where(rng.random(rows) < 0.15, np.nan, rng.uniform(5, 45, rows).round(5)),
            "Late payments": rng.poisson(1.6, rows),
            "Age": rng.integers(19, 70, rows),
            "Job": rng.choice(["Office", "None", "Café", "NA"], rows),
            "Grade": rng.choice(["low", "medium", "high"], rows),
            "Sex": rng.choice([1, 2], rows),
        }
    )
    table.loc[0, "Loan amount"] = 1344.55
    odds = 3.3 + (table.Income - 2600) / 600 - table["Debt ratio"].fillna(48) / 18 - 0.6 * table["Late payments"]
    odds += 0.8 * (table.Job == "Office") - table["Loan amount"] / 6000
    return table.assign(Outcome=np.where(odds + rng.logistic(size=rows) > 0, "repaid", "defaulted"))


def score(frame):
    """A lender's model as a function."""
    return 1 / (1 + np.exp(frame["Late payments"] - frame["Income"] / 1200 + (frame["Job"] == "NA")))
