"""A lender whose scorecard can be worked out by hand, with a ratio, two times and a blank among its fields."""

import numpy as np
import pandas as pd

CUTOFF = 500
CARD = """Variable,Bin,Points
loan_to_income,< 0.3,140
loan_to_income,>= 0.3,100
months_at_job,< 24,100
months_at_job,>= 24,140
defaults,< 1,170
defaults,>= 1,50
bureau,< 600,100
bureau,>= 600,260
bureau,Missing,100
"""
#: 470 points: either a smaller loan or six more months would do.
NEARLY = {
    "income": 30000,
    "loan_amount": 15000,
    "loan_to_income": 0.5,
    "months_at_job": 18,
    "months_employed": 30,
    "defaults": 0,
    "bureau": 500,
}
#: 350 points, and at most 430 with all that is open to a person.
HOPELESS = NEARLY | {"defaults": 2}


def loans(rows=400, seed=0):
    rng = np.random.default_rng(seed)
    income = rng.integers(150, 900, rows) * 100
    amount = rng.integers(20, 300, rows) * 100
    employed = rng.integers(1, 90, rows)
    table = pd.DataFrame(
        {
            "income": income,
            "loan_amount": amount,
            "loan_to_income": (amount / income).round(2),
            "months_at_job": (employed * rng.random(rows)).round(),
            "months_employed": employed,
            "defaults": rng.poisson(0.5, rows),
            "bureau": np.where(rng.random(rows) < 0.1, np.nan, rng.integers(400, 650, rows)),
        }
    )
    odds = 1 - table.loan_to_income + table.months_at_job / 30 - table.defaults + (table.bureau >= 600)
    return table.assign(Outcome=np.where(odds + rng.logistic(size=rows) > 0, "repaid", "defaulted"))


def write_card(folder):
    (folder / "card.csv").write_text(CARD)
    return folder / "card.csv"
