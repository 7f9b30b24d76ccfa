"""Peak memory of one process with everything loaded, each side in a process of its own."""

import importlib
import subprocess
import sys
from pathlib import Path

from benchmarks.common import HOME, print_table
from contest_core.api import Assessment
from contest_core.explainers.options import Options
from contest_core.judging.grounds import claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.workspace.folder import WorkspaceFolder


def _use(side: str) -> None:
    workspace = WorkspaceFolder(HOME)
    claims = claims_of(rules=workspace.starter_rules)
    for library in ("streamlit", "plotly.graph_objects", "pandas"):
        importlib.import_module(library)
    if side == "ours":
        deployments = [workspace.deployment(name) for name in workspace.model_names]
    else:
        deployments = [workspace.deployment()]
    for deployment in deployments:
        rows = workspace.dataset.split[1][deployment.others.test_scores.argsort()[[0, 1, 2, -1]]]
        inquiries = [
            Inquiry(
                deployment, workspace.settings, workspace.dataset.applicant(int(row)), claims, Options(), recorded=None
            )
            for row in rows
        ]
        if side == "ours":
            _ = (
                list(map(Assessment, inquiries)),
                deployment.others.track_record,
                deployment.spec.evidence and deployment.others.retrained,
            )
        else:
            from benchmarks.peers import Peers

            peers = Peers(deployment)
            subject = inquiries[0].subject
            _ = (
                peers.anchor(subject),
                peers.weights(subject.point),
                peers.counterfactuals(subject.point),
                peers.vote(subject.point),
            )


def peak_megabytes() -> float:
    """This process's high-water mark, on Linux. `getrusage` would include that of the process that started it."""
    line = next(line for line in Path("/proc/self/status").read_text().splitlines() if line.startswith("VmHWM"))
    return int(line.split()[1]) / 1024


def report() -> None:
    def peak(side: str) -> float:
        command = [sys.executable, "-W", "ignore", "-m", "benchmarks.memory", side]
        return float(subprocess.run(command, check=True, capture_output=True, text=True).stdout.split()[-1])

    peak("ours")  # trains and compiles whatever is missing
    ours = peak("ours")
    theirs = peak("peers")
    header = ["Contest: the app, all four models and their rivals", "The peers: one model and its rivals", "Ratio"]
    print_table("Peak memory", header, [[f"{ours:.0f} MB", f"{theirs:.0f} MB", f"{ours / theirs:.2f}"]])


if __name__ == "__main__":
    _use(sys.argv[1])
    print(peak_megabytes())
