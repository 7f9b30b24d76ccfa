"""How often each ground points at a real mistake, in the workshop's simulated lender."""

from benchmarks.common import HOME, print_table
from contest_core.workshop.lessons import bounds
from contest_core.workshop.lessons.real_mistakes import ERROR_RATE, refusals, tally
from contest_core.workshop.lessons.simulated_lender import simulated_lender
from contest_core.workspace.folder import WorkspaceFolder


def main() -> None:
    lender = simulated_lender(WorkspaceFolder(HOME))
    full, record = (tally(refusals(lender), ERROR_RATE, yardstick) for yardstick in ("everything", "record"))
    rows = [(name, share, record.by_ground[name]) for name, share in full.by_ground.items()]
    header = ["Ground", "Wrong, given everything", "Wrong, given the true record"]
    print_table("The simulated lender", header, [*rows, ("All refusals", full.base, record.base)])
    bands = [(f"{band.theta:.1%}", f"{band.wrong:.1%}") for band in bounds.theorem_4(lender)]
    print_table("Theorem 4", ["Bound", "Other rivals wrong"], bands)
    errors = bounds.theorem_6(lender, 0.5, weighted=True)
    print_table("Theorem 6", ["Errors without", "With"], [(f"{errors.without:.1%}", f"{errors.with_it:.1%}")])


if __name__ == "__main__":
    main()
