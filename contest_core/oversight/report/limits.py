"""What a report could not measure."""

from collections.abc import Iterator

from contest_core.fairness.gaps import FEWEST
from contest_core.oversight.report.figures import Figures
from contest_core.wording import Text


def of(figures: Figures) -> list[str]:
    """Those of this report, and then those of any."""
    always = [Text("committee.gap.repayment"), Text("committee.gap.unreported"), Text("committee.gap.stored-only")]
    return [*_of_decisions(figures), *_of_groups(figures), *_of_models(figures), *_of_cases(figures), *always]


def _of_decisions(figures: Figures) -> Iterator[str]:
    decisions = figures.decisions
    if decisions.is_sampled:
        yield Text("committee.gap.sampled", sample=len(decisions.sample), refusals=decisions.explicable)
    if decisions.dated_by_storing:
        yield Text("committee.gap.dated-by-storing", n=decisions.dated_by_storing)
    if decisions.undated:
        is_counted = figures.scope.has_day(None)
        yield Text("committee.gap.undated" if is_counted else "committee.gap.undated-left-out", n=decisions.undated)


def _of_groups(figures: Figures) -> Iterator[str]:
    if not figures.decisions.kinds:
        return
    fields = figures.approvals.by_field
    if not fields:
        yield Text("committee.gap.no-protected")
    for field in fields:
        if not field.is_stored:
            yield Text("committee.gap.not-stored", label=field.label)
        elif not field.ratios:
            yield Text("committee.gap.no-comparison", label=field.label, fewest=FEWEST)


def _of_models(figures: Figures) -> Iterator[str]:
    for name in sorted({version.name for version, opened in figures.decisions.versions.items() if not opened}):
        yield Text("committee.gap.model-lost", model=name)
    for name in figures.audited.unlike:
        yield Text("committee.gap.rivals-unlike", model=name)
    if figures.audited.totals.unconfirmed:
        yield Text("committee.gap.unconfirmed")
    if figures.unvalidated:
        yield Text("committee.gap.not-validated", models=figures.unvalidated, n=len(figures.unvalidated))


def _of_cases(figures: Figures) -> Iterator[str]:
    cases = figures.cases
    if cases.erased and figures.scope.product:
        yield Text("committee.gap.erased-left-out", n=cases.erased)
    elif cases.erased:  # their number is the size of a group in the table of officers
        yield Text("committee.gap.erased")
    if cases.demo:
        yield Text("committee.gap.demo", n=cases.demo)
    for entry in figures.entries:
        if entry.protected:
            yield Text("committee.gap.protected-entry", label=entry.label)
