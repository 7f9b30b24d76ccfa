"""Explanations against alibi, lime, DiCE and a scikit-learn loop: `python -m benchmarks.explanations`."""

import argparse
import warnings
from collections import defaultdict
from dataclasses import replace
from typing import Any

import numpy as np
import sklearn.ensemble  # noqa: F401  (loads OpenMP now, so that the limit on threads reaches it)
from threadpoolctl import threadpool_limits
from tqdm import tqdm

from benchmarks import growth, memory
from benchmarks.common import HOME, machine, print_table, timed
from benchmarks.peers import Peers
from contest_core.api import Assessment
from contest_core.explainers import anchors, sampling
from contest_core.explainers.counterfactual import Limit, nearest, rooms_within
from contest_core.explainers.options import Options
from contest_core.explainers.subject import Subject
from contest_core.judging.grounds import claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder

FRESH = 10_000
Results = dict[str, list[Any]]


def compare(workspace: WorkspaceFolder, deployment: Deployment, count: int) -> Results:
    def inquiry(row: int) -> Inquiry:
        claims = claims_of(rules=workspace.starter_rules)
        return Inquiry(
            deployment, workspace.settings, workspace.dataset.applicant(row), claims, Options(), recorded=None
        )

    peers = Peers(deployment)
    # Load and compile both sides on somebody else, under another seed, so that no answer is reused.
    other = replace(
        inquiry(int(workspace.dataset.split[0][deployment.model.score(deployment.space.rows).argmin()])),
        options=Options(seed=1),
    )
    Assessment(other)
    _ = deployment.others.track_record, peers.alibi, peers.vote(other.subject.point)
    _ = peers.weights(other.subject.point), peers.counterfactuals(other.subject.point)

    results: Results = defaultdict(list)
    refused = [row for row in map(int, workspace.dataset.split[1]) if not inquiry(row).decision.approved][:count]
    for row in tqdm(refused, desc=deployment.name, mininterval=10):
        for name, value in _one(inquiry(row), peers).items():
            results[name].append(value)
    return results


def _one(inquiry: Inquiry, peers: Peers) -> dict[str, Any]:
    assessment, whole = timed(lambda: Assessment(inquiry))
    if assessment["failed"] or assessment["verdict"]["missing"]:
        raise RuntimeError(f"Row {assessment['id']} was not assessed in full.")
    subject = inquiry.subject
    scores, vote = timed(lambda: inquiry.deployment.others.rivals.scores(subject.point[None])[:, 0])
    loop_scores, loop = timed(lambda: peers.vote(subject.point))
    shown = [*assessment["counterfactuals"], *assessment["advice"]["found"], *assessment["contesting"]["found"]]
    points = np.array([inquiry.schema.encode(assessment["record"] | found["changes"]) for found in shown])
    return {
        "whole": whole,
        "lime": timed(lambda: peers.weights(subject.point))[1],
        "vote": vote,
        "loop": loop,
        "vote gap": np.abs(scores - loop_scores).max(),
        "flips": peers.predict_proba(points[:, peers.columns])[:, 1] > 0.5,
        **_anchors(inquiry, peers),
        **_counterfactuals(subject, peers),
    }


def _anchors(inquiry: Inquiry, peers: Peers) -> dict[str, Any]:
    subject = inquiry.subject
    everyone = sampling.population(inquiry.subject.space)
    rng = np.random.default_rng(99)
    theirs, alibi = timed(lambda: peers.anchor(subject))
    ours, seconds = timed(lambda: anchors.find_anchor(subject, everyone, np.random.default_rng(0)))
    result = {"anchor": seconds, "alibi": alibi, "coverage": ours.coverage, "alibi size": len(theirs)}
    result["alibi holds"] = anchors.measure(subject, theirs, everyone, rng, samples=FRESH).precision >= 0.95
    result["alibi coverage"] = anchors.coverage(theirs, subject.schema, everyone)
    for anchor, sampler in ((ours, everyone), (inquiry.explanations.anchor, inquiry.explanations.nearby())):
        rule = anchor.conditions
        shorter = [
            anchors.measure(subject, rule[:at] + rule[at + 1 :], sampler, rng, samples=FRESH) for at in range(len(rule))
        ]
        result[f"{anchor.sampler} eligible"] = anchor.eligible
        result[f"{anchor.sampler} size"] = len(rule)
        result[f"{anchor.sampler} misses"] = (
            anchor.eligible and anchors.measure(subject, rule, sampler, rng, samples=FRESH).precision < 0.95
        )
        result[f"{anchor.sampler} droppable"] = anchor.eligible and any(agreement.low >= 0.95 for agreement in shorter)
    return result


def _counterfactuals(subject: Subject, peers: Peers) -> dict[str, Any]:
    theirs, dice = timed(lambda: peers.counterfactuals(subject.point, 1))
    valid = [point for point in theirs if not subject.agrees(point[None])[0]]
    # DiCE stays within the training range and has no cap on changes, so ours gets the same range and as many.
    ends = {
        field.name: [*subject.space.seen[c][[0, -1]], subject.point[c]]
        for field, c in zip(peers.fields, peers.columns, strict=True)
        if not field.levels
    }
    rooms = rooms_within(
        subject, {name: Limit(minimum=min(values), maximum=max(values)) for name, values in ends.items()}
    )
    most = max([3, *(int((point != subject.point).sum()) for point in valid)])
    ours, seconds = timed(lambda: nearest(subject, rooms, most))
    distance = ours.found[0].distance if ours.found else np.inf
    dice_distance = min((float(subject.space.distance(subject.point, point)) for point in valid), default=np.nan)
    proofs = {size: nearest(subject, rooms_within(subject, {}), size) for size in (2, 3)}
    return {"search": seconds, "dice": dice, "distance": distance, "dice distance": dice_distance} | {
        f"proven {size}": search.outcome == "none_exists" or any(found.proven_nearest for found in search.found)
        for size, search in proofs.items()
    }


def summary(results: Results) -> dict[str, str]:
    measured = {name: np.array(values) for name, values in results.items() if name != "flips"}
    flips = np.concatenate(results["flips"])
    holds = measured["alibi holds"]
    compared = ~np.isnan(measured["dice distance"])
    coverage = measured["coverage"][holds]
    alibi_coverage = measured["alibi coverage"][holds]
    distance = measured["distance"][compared]
    dice_distance = measured["dice distance"][compared]
    together = measured["alibi"] + measured["lime"] + measured["dice"] + measured["loop"]

    def speed(ours: Any, theirs: Any, middle: Any = np.median) -> str:
        return (
            f"{middle(theirs) / middle(ours):.0f}× ({1000 * middle(ours):.1f} against {1000 * middle(theirs):.0f} ms)"
        )

    def count(flags: Any) -> str:
        return f"{int(np.sum(flags))} of {len(flags)}"

    def both(name: str, show: Any = count) -> str:
        return "; ".join(show(measured[f"{sampler} {name}"]) for sampler in ("local", "population"))

    return {
        "Refused applicants": str(len(holds)),
        "Whole assessment, median": speed(measured["whole"], together),
        "Whole assessment, mean, with the one-off count of peers": speed(measured["whole"], together, np.mean),
        "Population anchor, against alibi": speed(measured["anchor"], measured["alibi"]),
        "Eligible anchors (local; population)": both("eligible"),
        "Eligible, but miss the target on fresh samples": both("misses"),
        "A condition could be dropped": both("droppable"),
        "Conditions, median": both("size", lambda sizes: f"{np.median(sizes):g}")
        + f"; alibi {np.median(measured['alibi size']):g}",
        "alibi's rule meets the target": count(holds),
        "There, coverage is at least alibi's": count(coverage >= alibi_coverage),
        "There, mean coverage": f"{coverage.mean():.1%} against {alibi_coverage.mean():.1%}",
        "Vote, against the loop": speed(measured["vote"], measured["loop"]),
        "Largest gap between their scores": f"{measured['vote gap'].max():.0e}",
        "Counterfactuals that flip in scikit-learn": count(flips),
        "Farther than DiCE's": count(distance > dice_distance + 1e-9),
        "Distance, median": f"{np.median(distance):.2f} against {np.median(dice_distance):.2f}",
        "Search, against DiCE": speed(measured["search"], measured["dice"]),
        "Proven at K = 2; at K = 3": f"{count(measured['proven 2'])}; {count(measured['proven 3'])}",
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--applicants", type=int, default=40, help="the most refused test applicants for each model")
    parser.add_argument("--only", nargs="+", default=["standard", "paper-deep", "boosting", "memory", "growth"])
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    workspace = WorkspaceFolder(HOME)
    boosted = workspace.deployment().spec.model_copy(update={"family": "boosting"})
    deployments = {name: workspace.deployment(name) for name in workspace.model_names} | {
        "boosting": Deployment("boosting", boosted, workspace.dataset, HOME / "models" / "boosting")
    }
    print(f"CPU time on one thread; {machine()}.")
    with threadpool_limits(1):
        columns = {
            name: summary(compare(workspace, deployments[name], arguments.applicants))
            for name in arguments.only
            if name in deployments
        }
        if columns:
            rows = [
                [measure, *(column[measure] for column in columns.values())] for measure in next(iter(columns.values()))
            ]
            print_table("Against the peers", ["Measure", *columns], rows)
        if "memory" in arguments.only:
            memory.report()
        if "growth" in arguments.only:
            growth.report()


if __name__ == "__main__":
    main()
