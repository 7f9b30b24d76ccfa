"""The audit against a loop over DiCE and scikit-learn, and how it and `init` grow: `python -m benchmarks.audit`."""

import argparse
import subprocess
import sys
import tempfile
import time
import warnings
from pathlib import Path

import numpy as np
import pandas as pd
import psutil
from threadpoolctl import threadpool_limits

from benchmarks.common import HOME, machine, print_table, timed
from benchmarks.peers import Peers
from contest_core.datasets import Dataset
from contest_core.desk import Desk
from contest_core.desk.acting import OPERATOR
from contest_core.judging.rules import Monotonicity
from contest_core.oversight import audits
from contest_core.schema import Array
from contest_core.workspace.folder import WorkspaceFolder

_PEER_PEOPLE = 60


def by_the_peers(peers: Peers, point: Array) -> None:
    """The decision, the vote, a counterfactual, each ruled field's curve, and small errors. No LIME and no anchor."""
    own = point[peers.columns]
    space = peers.deployment.space
    approved = peers.predict_proba(own[None])[0, 1] > 0.5
    peers.vote(point)
    peers.counterfactuals(point, 1, wanted=int(not approved))
    ruled = [rule.field for rule in peers.deployment.starter_rules if isinstance(rule, Monotonicity)]
    batches = []
    for at, (name, column) in enumerate(zip(peers.names, peers.columns, strict=True)):
        near = own[at] + space.scale[column] * np.linspace(-0.5, 0.5, 500 if name in ruled else 9)
        values = space.seen[column] if at in peers.levels else near
        batches.append(np.where(np.arange(len(own)) == at, values[:, None], own))
    peers.predict_proba(np.concatenate(batches))


def against_the_peers(workspace: WorkspaceFolder) -> None:
    portfolio = audits.portfolio(Desk.of(workspace, OPERATOR))
    peers = Peers(workspace.deployment())
    auditor, people = portfolio.groups[0]
    with threadpool_limits(1):
        auditor.measure(portfolio.people(0))
        by_the_peers(peers, people.rows[-1])
        ours = timed(lambda: auditor.measure(people))[1] / len(people)
        theirs = sum(timed(lambda row=row: by_the_peers(peers, row))[1] for row in people.rows[:_PEER_PEOPLE])  # type: ignore[misc]
    rates = f"{1 / ours:.0f}", f"{_PEER_PEOPLE / theirs:.1f}", f"{theirs / _PEER_PEOPLE / ours:.0f}×"
    print_table("People a second, on one thread", ["Contest", "Peers", "Ratio"], [rates])


def resampled(dataset: Dataset, count: int, path: Path) -> Path:
    """Rows of the data set with their numbers shaken, so that no two are alike."""
    rng = np.random.default_rng(count)
    picks = rng.integers(len(dataset.rows), size=count)
    table = pd.DataFrame([dataset.applicant(int(row)).values for row in picks])
    for field in (field for field in dataset.schema.fields if not field.levels):
        table[field.name] = (table[field.name] * rng.uniform(0.9, 1.1, count)).round().clip(*field.bounds).astype(int)
    table.assign(repaid=dataset.repaid[picks] ^ (rng.random(count) < 0.1)).to_csv(path, index=False)
    return path


def cost(*arguments: object) -> Array:
    """A command's seconds, and the peak megabytes of it and its workers together."""
    start = time.perf_counter()
    peak = 0
    command = [sys.executable, "-m", "contest_core", *map(str, arguments)]
    with psutil.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        while process.poll() is None:
            try:
                peak = max(peak, sum(one.memory_info().rss for one in [process, *process.children(recursive=True)]))
            except psutil.Error:  # one has just ended
                continue
            time.sleep(0.2)
    if process.returncode:
        raise RuntimeError(f"{command} failed.")
    return np.array([time.perf_counter() - start, peak / 1e6])


def row(name: str, own: Array, base: Array) -> list[str]:
    return [name, f"{own[0]:.0f} s", f"{own[0] / base[0]:.2f}×", f"{own[1]:.0f} MB", f"{own[1] / base[1]:.2f}×"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", nargs="+", default=["peers", "growth", "init"])
    only = parser.parse_args().only
    workspace = WorkspaceFolder(HOME)
    header = ["Run", "Time", "Ratio", "Memory", "Ratio"]
    warnings.simplefilter("ignore")
    print(machine())
    if "peers" in only:
        against_the_peers(workspace)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)

        def audit(count: int, workers: int) -> Array:
            file = resampled(workspace.dataset, count, folder / "people.csv")
            return cost("audit", file, "--out", folder / "out.parquet", "--workers", workers, "--home", HOME)

        def init(count: int) -> Array:
            file = resampled(workspace.dataset, count, folder / "history.csv")
            return cost("init", "--data", file, "--target", "repaid", "--good", "true", "--home", folder / str(count))

        if "growth" in only:
            base = audit(5000, 2)
            rows = [row("5,000 rows, two workers", base, base), row("One worker", audit(5000, 1), base)]
            print_table("Audit", header, [*rows, row("50,000 rows", audit(50_000, 2), base)])
        if "init" in only:
            base = init(1000)
            print_table("Init", header, [row("1,000 rows", base, base), row("30,000 rows", init(30_000), base)])


if __name__ == "__main__":
    main()
