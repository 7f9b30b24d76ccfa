"""The five findings that a report leads with. Each says so where there was nothing to measure."""

import math
from collections.abc import Callable, Iterator
from statistics import median

from contest_core.fairness.gaps import FEWEST
from contest_core.intervals import Share
from contest_core.models import Outcome
from contest_core.oversight.report import names
from contest_core.oversight.report.approvals import Ratio
from contest_core.oversight.report.figures import Figures
from contest_core.wording import Text


def five(figures: Figures) -> dict[str, str]:
    """By title."""
    makers: dict[str, Callable[[Figures], Iterator[str]]] = {
        Text("committee.topic.decisions"): _decisions,
        Text("committee.topic.groups"): _groups,
        Text("committee.topic.cases"): _cases,
        Text("committee.topic.entries"): _entries,
        Text("committee.topic.weak"): _weak,
    }
    return {title: " ".join(sentences(figures)) for title, sentences in makers.items()}


def _portion(figures: Figures, share: Share) -> str:
    if figures.decisions.is_sampled and not share.hits:
        return Text("committee.portion.none-sampled", high=share.high)
    if figures.decisions.is_sampled:
        return Text("committee.portion.sampled", share=share.value, low=share.low, high=share.high)
    return Text("committee.portion.counted", hits=share.hits, trials=share.trials, share=share.value)


def _decisions(figures: Figures) -> Iterator[str]:
    decisions = figures.decisions
    if not decisions.total:
        yield Text("committee.found.no-decisions")
        if decisions.undated:
            yield Text("committee.found.undated", n=decisions.undated)
        return
    approved = decisions.count(Outcome.APPROVED)
    yield Text(
        "committee.found.decisions",
        n=decisions.total,
        approved=approved,
        share=approved / decisions.total,
        refused=decisions.count(Outcome.REFUSED),
    )
    if waiting := decisions.count(Outcome.REFERRED):
        yield Text("committee.found.waiting", n=waiting)
    if decisions.mismatches:
        yield Text("committee.found.mismatches", n=decisions.mismatches)
    if figures.reasons.commonest:
        most = next(iter(figures.reasons.commonest.values()))
        tied = [reason for (_, reason), share in figures.reasons.commonest.items() if share == most]
        quoted = [Text("committee.quoted", reason=reason) for reason in tied]
        yield Text("committee.found.reason", reasons=quoted, n=len(tied), portion=_portion(figures, most))


def _proven_gap(ratio: Ratio) -> float:
    """How far the interval's nearer end lies from equal rates."""
    return abs(math.log(ratio.low if ratio.value > 1 else ratio.high))


def _groups(figures: Figures) -> Iterator[str]:
    fields = figures.approvals.by_field
    compared = [
        (ratio, field.label, line, field.reference)
        for field in fields
        for line, ratio in field.ratios.items()
        if field.reference
    ]
    clear = [each for each in compared if each[0].clear]
    if not figures.decisions.total:
        yield Text("committee.found.nothing-to-measure")
    elif not any(field.is_stored for field in fields):
        yield Text("committee.found.no-protected")
    elif not compared:
        yield Text("committee.found.no-comparison", fewest=FEWEST)
    elif not clear:
        yield Text("committee.found.no-gap", n=len(compared))
    else:
        ratio, label, line, reference = max(clear, key=lambda each: _proven_gap(each[0]))
        yield Text("committee.found.gaps", clear=len(clear), n=len(compared))
        yield Text(
            "committee.found.gap",
            label=label,
            group=names.group(line),
            share=line.share.value,
            other=names.group(reference),
            other_share=reference.share.value,
            ratio=ratio.value,
            low=ratio.low,
            high=ratio.high,
        )


def _cases(figures: Figures) -> Iterator[str]:
    cases = figures.cases
    if cases.erased:
        yield Text("committee.found.erased", n=cases.erased)
    if not cases.received:
        yield Text("committee.found.no-cases")
        return
    yield Text("committee.found.disputes", n=cases.disputes)
    if cases.reviews:
        yield Text("committee.found.reviews", n=cases.reviews)
    if answered := cases.overturned.trials:
        yield Text("committee.found.overturned", n=answered, hits=cases.overturned.hits, share=cases.overturned.value)
    if cases.days:
        yield Text("committee.found.time", n=median(cases.days), late=cases.late)
    if cases.states["open"]:
        yield Text("committee.found.open", count=cases.states["open"], overdue=cases.overdue)


def _entries(figures: Figures) -> Iterator[str]:
    if not figures.entries:
        yield Text("committee.found.no-entries")
        return
    entry = figures.entries[0]
    is_tied = any(other.corrected == entry.corrected for other in figures.entries[1:])
    yield Text(
        "committee.found.entry-tied" if is_tied else "committee.found.entry", label=entry.label, n=entry.corrected
    )
    if entry.among:
        yield Text("committee.found.alike", n=entry.among, same=entry.same_value, grounds=entry.with_grounds)


def _weak(figures: Figures) -> Iterator[str]:
    totals = figures.audited.totals
    if not totals.refused:
        yield Text("committee.found.none-audited")
        return
    if figures.decisions.is_sampled:
        yield Text("committee.found.sampled", count=totals.refused)
    if totals.without_vote:
        yield Text("committee.found.weak-unknown")
    else:
        yield Text("committee.found.weak", portion=_portion(figures, totals.weakness))
        if totals.void_votes:
            yield Text("committee.found.void", portion=_portion(figures, figures.weakness["void_vote"]))
    recourse = figures.recourse
    if recourse["none_exists"].hits or not recourse["unconfirmed"].hits:
        yield Text("committee.found.no-recourse", portion=_portion(figures, recourse["none_exists"]))
    if unsettled := recourse["unconfirmed"].hits + recourse["stopped"].hits:
        yield Text("committee.found.recourse-open", portion=_portion(figures, Share(unsettled, totals.refused)))
