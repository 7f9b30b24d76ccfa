"""An assessment with a derived ratio, two rules and a band, against one without: `python -m benchmarks.policy`."""

import subprocess
import sys
from pathlib import Path
from statistics import fmean, median

import pandas as pd
from threadpoolctl import threadpool_limits

from benchmarks.common import HOME, print_table, timed
from contest_core import open_workspace
from contest_core.datasets import built_in

_POLICY = """
refuse = [
  { name = "instalment", when = "monthly > 400", reason = "The monthly amount is over 400." },
  { name = "term", when = "duration > 48", reason = "The term is over four years." },
]
refer = { from = %s }
"""
_PEOPLE = 40


def lender(kind: str, whole: bool) -> Path:
    """German Credit as a lender's own table."""
    home = HOME.with_name(f"{HOME.name}-{kind}-{'whole' if whole else 'plain'}")
    german = built_in()
    if not (home / "data" / "active-model").exists():
        home.mkdir(parents=True, exist_ok=True)
        table = pd.DataFrame([german.applicant(row).values for row in range(len(german.rows))])
        table.assign(repaid=german.repaid).to_csv(home / "loans.csv", index=False)
        (home / "policy.toml").write_text(_POLICY % (475 if kind == "scorecard" else 0.4))
        init = ["init", "--data", "loans.csv", "--target", "repaid", "--good", "True", "--no-model"]
        train = ["models", "train", "--activate"]
        if kind == "scorecard":
            train.append("--scorecard")
        if whole:
            init += ["--derived", "monthly = credit_amount / duration"]
            train += ["--policy", "policy.toml"]
        for command in (init, train):
            contest = [sys.executable, "-m", "contest_core", *command, "--home", "."]
            subprocess.run(contest, cwd=home, check=True, capture_output=True)
    return home


def measured(home: Path) -> tuple[float, float, int]:
    """The median and mean seconds for people who are not approved, and how many get a proof."""
    workspace = open_workspace(home)
    seconds = []
    proven = 0
    people = pd.read_csv(home / "loans.csv")
    first, *rows = map(int, people.index[~workspace.score(people).approved][: _PEOPLE + 1])
    with threadpool_limits(1):
        workspace.assess(first)
        for row in rows:
            result, spent = timed(lambda row=row: workspace.assess(row))  # type: ignore[misc]
            seconds.append(spent)
            proven += result["counterfactual_search"] == "none_exists" or result["counterfactuals"][0]["proven_nearest"]
    return median(seconds), fmean(seconds), proven


def main() -> None:
    rows = []
    for kind in ("forest", "scorecard"):
        plain, whole = (measured(lender(kind, flag)) for flag in (False, True))
        ratios = (f"{whole[at] / plain[at]:.1f}× ({1000 * whole[at]:.0f} ms)" for at in (0, 1))
        rows.append((kind, *ratios, plain[2], whole[2]))
    print_table("With rules and a ratio", ["Model", "Median time", "Mean time", "Proven without", "Proven with"], rows)


if __name__ == "__main__":
    main()
