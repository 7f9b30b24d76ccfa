"""What takes work for each refusal, and so is done for a sample: its reasons, and its audit."""

import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from contest_core.desk.decisions import principal_reasons
from contest_core.desk.decisions.decided import Decided
from contest_core.fairness.gaps import FEWEST
from contest_core.intervals import Share
from contest_core.judging.alternatives import Recourse
from contest_core.models import Decider
from contest_core.models.training import Progress
from contest_core.oversight.audit import running
from contest_core.oversight.audit.choosing import Choice
from contest_core.oversight.audit.summary import Totals
from contest_core.wording import Text
from contest_core.workspace.folder import WorkspaceFolder

MOST_REASONS = 10
Source = Literal["score", "rule", "own"]


@dataclass(frozen=True)
class Reasons:
    #: The commonest first. A rare one is left out, since the lender's own words may describe one person.
    commonest: dict[tuple[Source, str], Share]
    #: Refusals by a person or against the model, for which the lender's files give no reason.
    unexplained: Share


def reasons(workspace: WorkspaceFolder, sample: Sequence[Decided]) -> Reasons:
    counts = Counter[tuple[Source, str]]()
    unexplained = 0
    for decided in sample:
        by_hand = decided.decision.decider(decided.recorded) in (Decider.PERSON, Decider.LENDER)
        if by_hand and not decided.particulars.reasons:
            unexplained += 1
        else:
            counts.update(_reasons_of(workspace, decided))
    ranked = sorted(counts, key=lambda reason: (-counts[reason], reason))[:MOST_REASONS]
    commonest = {reason: Share(counts[reason], len(sample)) for reason in ranked if counts[reason] >= FEWEST}
    return Reasons(commonest, Share(unexplained, len(sample)))


def _reasons_of(workspace: WorkspaceFolder, decided: Decided) -> set[tuple[Source, str]]:
    """Those of its notice, with an entry's label in the place of the sentence about its value."""
    schema = workspace.deployment(decided.model_name).schema
    found: set[tuple[Source, str]] = set()
    for reason in principal_reasons.of(workspace, decided):
        if reason.field:
            for name in reason.fields or [reason.field]:
                label: str = schema[name].label
                found.add(("score", label))
                if decided.record.get(name) is None:  # these have a row of their own as well
                    found.add(("score", Text("committee.reason.blank", label=label)))
        else:
            found.add(("rule" if reason.rule else "own", reason.text))
    return found


@dataclass
class Audited:
    totals: Totals = field(default_factory=Totals)
    #: None is for a refusal that the model would have approved.
    recourse: Counter[Recourse | None] = field(default_factory=Counter)
    #: The models whose rivals cannot stand for them.
    unlike: list[str] = field(default_factory=list)


def audit(workspace: WorkspaceFolder, standing: Sequence[Decided], progress: Progress | None) -> Audited:
    """`standing` are refusals that no case has overturned."""
    found = Audited()
    portfolio = Choice(workspace, model=None, product=None, threshold=None, rules=None).of_stored(standing)
    if portfolio is None:
        return found
    with tempfile.TemporaryDirectory(prefix="contest-") as folder:
        running.run(portfolio, Path(folder), workers=1, progress=progress)
        for row in portfolio.rows(Path(folder), {}):
            auditor, _ = portfolio.groups[row["at"][0]]
            found.totals.add(row, auditor.deployment.space)
            found.recourse[row["recourse"]] += 1
    found.unlike = sorted({auditor.deployment.name for auditor in portfolio.auditors if auditor.unlike})
    return found
