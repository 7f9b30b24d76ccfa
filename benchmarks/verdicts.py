"""How the verdicts on `standard` are spread: `python -m benchmarks.verdicts`."""

from collections import Counter

from benchmarks.common import HOME, print_table
from contest_core.explainers.options import Options
from contest_core.judging.grounds import claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.grounds.judging import judge
from contest_core.judging.verdict import Rung
from contest_core.workspace.folder import WorkspaceFolder


def main() -> None:
    workspace = WorkspaceFolder(HOME)
    deployment = workspace.deployment()
    levels = Counter[Rung]()
    with_evidence = Counter[Rung]()
    close_calls = 0
    for row in workspace.dataset.split[1]:
        applicant = workspace.dataset.applicant(int(row))
        claims = claims_of(
            rules=workspace.starter_rules, evidence={n: applicant.values[n] for n in deployment.spec.evidence}
        )
        inquiry = Inquiry(deployment, workspace.settings, applicant, claims, Options(), recorded=None)
        if not inquiry.decision.approved:
            verdict = judge(inquiry, in_full=False)
            levels[verdict.level] += 1
            with_evidence[verdict.if_proven] += 1
            close_calls += bool(verdict.close_call)
    total = levels.total()
    rows = [
        [f"`{rung}`", *(f"{c[rung]} ({c[rung] / total:.1%})" for c in (levels, with_evidence))]
        for rung in reversed(Rung)
    ]
    print_table(
        f"{total} refused test applicants, {close_calls} close calls",
        ["Level", "Starter rules", "With their own evidence, if proven"],
        rows,
    )


if __name__ == "__main__":
    main()
