"""The verdict and the advice on real outcomes: `python -m benchmarks.trust FOLDER`, with hmeq.csv and taiwan.csv.

Each model learns from 2,000 rows. Methods were chosen on half of the others (`--half 0`), and are reported on the rest.
"""

import argparse
import contextlib
import io
import subprocess
import sys
import warnings
from collections import defaultdict
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from benchmarks.common import HOME, print_table, timed
from contest_core.advice.checking import check_first
from contest_core.datasets.applicants import read_people
from contest_core.datasets.confirmation import Movement
from contest_core.desk import Desk
from contest_core.desk.acting import OPERATOR
from contest_core.desk.models import changeability, model_versions, new_models, orders
from contest_core.explainers.counterfactual.waiting import LONGEST_WAIT
from contest_core.explainers.explanations import Explanations, Options
from contest_core.explainers.subject import Subject
from contest_core.inquiry.account import Account
from contest_core.inquiry.assessment import assessment
from contest_core.judging.alternatives import Alternatives
from contest_core.judging.evidence.track_record import auc, auc_gap
from contest_core.judging.grounds import claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.models.resampling import resample
from contest_core.oversight import validation, validation_words
from contest_core.schema import Applicant, Array, Field, Flags
from contest_core.workspace import panels
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.people import lines_from

_HMEQ = {"LOAN": "term", "DEBTINC": "down", "MORTDUE": "down", "DELINQ": "down", "NINQ": "down"}
_TAIWAN = {"PAY_0": "down", "PAY_2": "down", "BILL_AMT1": "down", "PAY_AMT1": "up"}
#: The outcome, and the changes that are open to a person. The last table is hmeq with a column LOAN / VALUE.
_DATA = {"hmeq": ("BAD", _HMEQ), "taiwan": ("default_payment_next_month", _TAIWAN), "hmeq-ltv": ("BAD", _HMEQ)}
_PER_YEAR = {"CLAGE": 12, "YOJ": 1, "AGE": 1}
_PEOPLE = 100
_TIMED = 12
_WARM_UP = 3
_MOST_LATER = 7000


def lender(folder: Path, name: str, half: int) -> tuple[Desk, pd.DataFrame]:
    table = pd.read_csv(folder / f"{name.removesuffix('-ltv')}.csv").sample(frac=1, random_state=0)
    if name.endswith("-ltv"):
        table["LTV"] = (table.LOAN / table.VALUE).round(2)
    home = HOME.with_name(f"{HOME.name}-{name}")
    target, changes = _DATA[name]
    if not (home / "data" / "active-model").exists():
        home.mkdir(parents=True, exist_ok=True)
        table[:2500].to_csv(home / "past.csv", index=False)
        init = ["init", "--data", "past.csv", "--target", target, "--good", "0", "--no-model", "--home", "."]
        subprocess.run([sys.executable, "-m", "contest_core", *init], cwd=home, check=True, capture_output=True)
        desk = Desk.of(WorkspaceFolder(home), OPERATOR)
        for field in desk.workspace.described.schema.names:
            movement = Movement.TIME if field in _PER_YEAR else Movement(changes.get(field, "fixed"))
            changeability.mark(desk, field, movement, _PER_YEAR.get(field))
        changeability.confirm(desk)
        model_versions.activate(desk, new_models.add(desk, desk.workspace.described, orders.Order())[0])
    return Desk.of(WorkspaceFolder(home), OPERATOR), table[2500:][half::2][:_MOST_LATER]


def second_opinions(deployment: Deployment, rows: Array, repaid: Flags) -> list[tuple[str, str]]:
    """Each one's gain in AUC over the score, among refusals."""
    from sklearn.ensemble import ExtraTreesClassifier
    from sklearn.linear_model import LogisticRegression

    rivals = deployment.others.rivals
    test = deployment.test
    own = deployment.model.score(rows)
    scores = rivals.scores(rows)
    on_test = rivals.scores(test.rows)
    fits = (LogisticRegression().fit(seen[:, None], test.repaid) for seen in on_test)
    calibrated = np.mean([fit.predict_proba(new[:, None])[:, 1] for fit, new in zip(fits, scores, strict=True)], axis=0)
    inputs = [rivals.encoder.transform(part) for part in (deployment.space.rows, rows)]
    extra = ExtraTreesClassifier(200, min_samples_leaf=2, random_state=0).fit(inputs[0], deployment.space.repaid)
    opinions = {
        "The vote": (scores > 0.5).mean(axis=0),
        "The rivals' mean": scores.mean(axis=0),
        "Calibrated rivals' mean": calibrated,
        "With extra trees as a fourth family": 0.75 * scores.mean(axis=0) + 0.25 * extra.predict_proba(inputs[1])[:, 1],
    }
    gaps = {name: "{:+.3f} ({:+.3f} to {:+.3f})".format(*auc_gap(s, own[None], repaid)) for name, s in opinions.items()}
    return [("The score's own AUC", f"{auc(own, repaid):.3f}"), *gaps.items()]


def advice(deployment: Deployment, rows: Array, refit_count: int) -> list[tuple[object, ...]]:
    space = deployment.space
    model = deployment.others.deciding()
    samples = (resample(space, seed, np.arange(len(space.rows))) for seed in range(refit_count))
    refits = [deployment.fitting.refit(space.rows[chosen], space.repaid[chosen]) for chosen in samples]
    dice = _dice(deployment) if find_spec("dice_ml") else None
    found = defaultdict[str, list[tuple[Subject, Array]]](list)
    for subject in Subject.several(model, space, rows):
        alternatives = Alternatives(subject, deployment, deployment.starter_rules, Options())
        if not alternatives.feasible.found:
            continue
        kind, leading = alternatives.ways[0]
        point = leading.counterfactual.point(subject)
        found["Leading"].append((subject, point))
        found["Leading, said to last" if kind == "lasting" else "Leading, said to be fragile"].append((subject, point))
        found["Nearest"].append((subject, alternatives.feasible.found[0].point(subject)))
        found["All that is shown"] += [(subject, way.counterfactual.point(subject)) for _, way in alternatives.ways]
        found["Any kind"] += [(subject, way.point(subject)) for way in alternatives.of_any_kind.found]
        unrelated = replace(alternatives, subject=replace(subject, space=space.unrelated))
        found["Advice, ignoring relations"] += [(subject, way.point(subject)) for way in unrelated.feasible.found]
        found["Any kind, ignoring relations"] += [(subject, way.point(subject)) for way in unrelated.of_any_kind.found]
        if dice:
            found["DiCE"] += [(subject, point) for point in dice(subject.point) if model.approves(point[None])[0]]
    table: list[tuple[object, ...]] = []
    for name, pairs in found.items():
        before = np.array([subject.point for subject, _ in pairs])
        after = np.array([point for _, point in pairs])
        kept = np.mean([refit.score(after) > 0.5 for refit in refits])
        broken = sum(not subject.ties.kept_by(point) for subject, point in pairs)
        table.append((name, len(pairs), f"{kept:.1%}", f"{np.median(space.distance(before, after)):.2f}", broken))
    return table


def cost_of_relations(desk: Desk, rows: Array) -> list[tuple[object, ...]]:
    """CPU time of whole assessments of the same refused people, in turns. The first few only fill the caches."""
    related = desk.workspace.deployment()
    seconds = {related: 0.0, related.measuring_by(related.space.spread, ()): 0.0}
    claims = claims_of(rules=related.starter_rules)
    for at, row in enumerate(rows[: _WARM_UP + _TIMED]):
        applicant = Applicant(related.schema.decode(row))
        for deployment in list(seconds)[:: (-1) ** at]:
            inquiry = Inquiry(deployment, desk.workspace.settings, applicant, claims, Options(), recorded=None)
            _, spent = timed(partial(assessment, Account(inquiry)))
            if at >= _WARM_UP:
                seconds[deployment] += spent
    with_them, without = (total / _TIMED for total in seconds.values())
    return [(len(related.space.relations), f"{with_them:.3f}", f"{without:.3f}", f"{with_them / without:.2f}")]


def _is_open(field: Field) -> bool:
    return field.should_matter and bool(field.change or field.runs_with_time)


def _dice(deployment: Deployment) -> Callable[[Array], list[Array]]:
    """It may move the same fields the same ways, and raise those that run with time as far as five years would."""
    import dice_ml

    space = deployment.space
    free = [at for at, field in enumerate(deployment.schema.fields) if _is_open(field)]

    def search(point: Array) -> list[Array]:
        ranges = {}
        for column in free:
            seen = space.seen[column]
            if not seen[0] <= point[column] <= seen[-1]:
                continue
            field = space.schema.fields[column]
            if field.runs_with_time:
                ends = [point[column], point[column] + field.per_year * LONGEST_WAIT / 12]
            elif field.change == "down":
                ends = [seen[0], point[column]]
            else:
                ends = [point[column], seen[-1]]
            if ends[0] < ends[1]:
                ranges[column] = ends
        if not ranges:
            return []

        def whole(frame: Any) -> Array:
            rows = np.tile(point, (len(frame), 1))
            rows[:, list(ranges)] = np.asarray(frame, float)[:, : len(ranges)]
            return rows

        class Model:
            def predict_proba(self, frame: Any) -> Array:
                scores = deployment.model.score(whole(frame))
                return np.column_stack([1 - scores, scores])

        names = list(map(str, ranges))
        types = {str(c): int for c in ranges if not space.schema.fields[c].decimals}
        ends = pd.DataFrame(np.array(list(ranges.values())).T, columns=names).astype(types)
        data = dice_ml.Data(dataframe=ends.assign(repaid=[0, 1]), continuous_features=names, outcome_name="repaid")
        explainer = dice_ml.Dice(data, dice_ml.Model(model=Model(), backend="sklearn"), method="random")
        query = pd.DataFrame([point[list(ranges)]], columns=names).astype(types)
        with (
            contextlib.redirect_stderr(io.StringIO()),
            contextlib.redirect_stdout(io.StringIO()),
            contextlib.suppress(Exception),
        ):
            return list(
                whole(explainer.generate_counterfactuals(query, 1, 1, random_seed=0).cf_examples_list[0].final_cfs_df)
            )
        return []

    return search


def planted(deployment: Deployment, approved: Array) -> list[tuple[object, ...]]:
    """An error is another borrower's value, a lost value, a slipped decimal mark, or one too many or too few."""
    rng = np.random.default_rng(0)
    space = deployment.space
    model = deployment.others.deciding()
    ours = []
    theirs = []
    for true in approved:
        rows = np.tile(true, (200, 1))
        columns = rng.choice(model.columns, 200)
        for row, column in zip(rows, columns, strict=True):
            field = space.schema.fields[column]
            seen = space.seen[column]
            own = true[column]
            kinds = [[rng.choice(space.known[column])]]
            slips = [slip for slip in (own * 10, own / 10, own + 1, own - 1) if seen[0] <= slip <= seen[-1]]
            if slips and not field.levels:
                kinds.append(slips)
            if field.may_be_blank:
                kinds.append([np.nan])
            kind = kinds[rng.integers(len(kinds))]
            row[column] = np.round(rng.choice(kind), field.decimals)
        refused = np.flatnonzero(~model.approves(rows))
        if len(refused):
            first_of_each_field = np.unique(columns[refused], return_index=True)[1]
            at = rng.choice(refused[first_of_each_field])
            subject = Subject(model, space, rows[at])
            wrong = space.schema.names[columns[at]]
            ours.append(wrong in [suspect.field for suspect in check_first(subject, {})[:3]])
            theirs.append(wrong in [reason.field for reason in Explanations(subject, Options()).reasons.effects[:3]])
        if len(ours) == 3 * _PEOPLE:
            break
    return [(len(ours), f"{np.mean(ours):.0%}", f"{np.mean(theirs):.0%}")]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--half", type=int, default=1)
    parser.add_argument("--only", nargs="+", default=["validate", "opinions", "advice", "time", "planted"])
    parser.add_argument("--tables", nargs="+", default=list(_DATA))
    parser.add_argument("--people", type=int, default=_PEOPLE)
    parser.add_argument("--refits", type=int, default=40)
    parser.add_argument("--rivals", type=int, default=panels.RIVALS, help="For a model that is not trained yet.")
    arguments = parser.parse_args()
    panels.RIVALS = arguments.rivals
    warnings.simplefilter("ignore")
    for name in arguments.tables:
        desk, later = lender(arguments.folder, name, arguments.half)
        deployment = desk.workspace.deployment()
        for field in (
            field for field in deployment.schema.fields if field.levels and later[field.name].dtype != object
        ):
            later = later[later[field.name].astype(str).isin(field.codes)]  # a code that the first rows lack
        rows = read_people(lines_from(later), deployment.schema, deployment.fields).rows
        approved = deployment.others.deciding().approves(rows)
        repaid = (later[_DATA[name][0]] == 0).to_numpy()
        if "validate" in arguments.only:
            result = validation.run(desk, lines_from(later))
            header, *lines = validation_words.rows(result)
            print_table(f"{name}: {result.loans:,} loans", header, lines)
            print(*validation_words.summary(result))
        if "opinions" in arguments.only:
            print_table(
                f"{name}: second opinions", ["", "AUC"], second_opinions(deployment, rows[~approved], repaid[~approved])
            )
            gap = auc_gap(deployment.model.score(rows), deployment.others.rivals.scores(rows), repaid)
            print("The model's AUC less the average rival's: {:+.3f} ({:+.3f} to {:+.3f})".format(*gap))
        if "advice" in arguments.only:
            print_table(
                f"{name}: advice",
                ["", "Pieces", "Refits that approve", "Distance", "Break a relation"],
                advice(deployment, rows[~approved][: arguments.people], arguments.refits),
            )
        if "time" in arguments.only:
            titles = ["Relations", "Seconds with them", "Without", "Ratio"]
            print_table(f"{name}: an assessment", titles, cost_of_relations(desk, rows[~approved]))
        if "planted" in arguments.only:
            print_table(
                f"{name}: planted errors", ["People", "Ours", "By Shapley value"], planted(deployment, rows[approved])
            )


if __name__ == "__main__":
    main()
