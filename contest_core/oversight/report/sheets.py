"""A report's tables as CSV. Each is always there, so that no file of an earlier report is left beside a later one."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from statistics import median
from typing import Any, get_args

from contest_core.intervals import Share
from contest_core.models import Decider, Outcome
from contest_core.oversight.report import names
from contest_core.oversight.report.cases import State
from contest_core.oversight.report.figures import Figures, without_small_lines
from contest_core.reports.spreadsheet import csv_bytes

Rows = Iterator[Sequence[object]]


def _share(share: Share, *, interval: bool = True) -> list[object]:
    ends = [share.low, share.high] if interval else [None, None]
    return [share.trials, share.hits, share.value, *ends]


def _about(figures: Figures) -> Rows:
    scope = figures.scope
    yield "made", "from", "to", "product", "log_entries", "log_head"
    yield figures.day, scope.start, scope.end, scope.product, *figures.head


def _versions(figures: Figures) -> Rows:
    yield "model", "fingerprint", "threshold", "cutoff"
    for version in sorted(figures.decisions.versions):
        yield *version, figures.decisions.cutoff(version)


def _outcomes(figures: Figures) -> Rows:
    yield "decided_by", *Outcome
    for decider in Decider:
        yield decider, *(figures.decisions.outcomes[decider, outcome] for outcome in Outcome)


def _models(figures: Figures) -> Rows:
    yield "model", "decided", "approved", "share", "low", "high"
    for line in figures.approvals.by_model:
        yield names.group(line), *_share(line.share)


def _reasons(figures: Figures) -> Rows:
    reasons = figures.reasons
    sampled = figures.decisions.is_sampled
    yield "source", "reason", "examined", "refusals", "share", "low", "high"
    for reason, share in reasons.commonest.items():
        yield *reason, *_share(share, interval=sampled)
    if reasons.unexplained.hits:
        yield "none", "", *_share(reasons.unexplained, interval=sampled)


def _groups(figures: Figures) -> Rows:
    yield "field", "group", "decided", "approved", "share", "low", "high", "against", "ratio", "ratio_low", "ratio_high"
    for field in figures.approvals.by_field:
        ratios = field.ratios
        for line in field.lines:
            compared: Sequence[object] = [None] * 4
            if field.reference and line in ratios:
                compared = [names.group(field.reference), *ratios[line]]
            yield field.label, names.group(line), *_share(line.share), *compared


def _cases(figures: Figures) -> Rows:
    cases = figures.cases
    yield "measure", "value"
    for name in ("received", "disputes", "reviews"):
        yield name, getattr(cases, name)
    for state in get_args(State):
        yield state, cases.states[state]
    for name in ("overdue", "late", "appealed", "overturned_on_appeal", "against_advice"):
        yield name, getattr(cases, name)
    yield "median_days", median(cases.days) if cases.days else None
    yield "most_days", max(cases.days, default=None)
    yield "refusals_overturned", len(figures.decisions.overturned)


def _answer_times(figures: Figures) -> Rows:
    yield "from_days", "to_days", "cases"
    for span, count in figures.answer_times.items():
        yield *span, count


def _grounds(figures: Figures) -> Rows:
    yield "ground", "answered", "overturned", "share", "low", "high"
    for line in figures.by_ground:
        yield names.ground(line), *_share(line.share)


def _officers(figures: Figures) -> Rows:
    yield "officer", "answered", "overturned", "share", "low", "high"
    for line in figures.by_officer:
        yield names.officer(line, figures.cases), *_share(line.share)


def _entries(figures: Figures) -> Rows:
    yield "field", "label", "corrected", "undisputed", "same_value", "with_grounds"
    for entry in figures.entries:
        counts: Sequence[object] = [None] * 3
        if entry.among:
            counts = [entry.among, entry.same_value, entry.with_grounds]
        yield entry.name, entry.label, entry.corrected, *counts


def _audited(figures: Figures, shares: Mapping[Any, Share]) -> Rows:
    yield "result", "examined", "refusals", "share", "low", "high"
    for name, share in shares.items():
        if share.trials:
            yield name, *_share(share, interval=figures.decisions.is_sampled)


def _validation(figures: Figures) -> Rows:
    measures = [(name, end) for name in ("repaid", "control", "difference") for end in ("mean", "low", "high")]
    titles = (f"{name}_{end}".removesuffix("_mean") for name, end in measures)
    yield "model", "ground", "trial", "refusals", *titles, "beats_control"
    for model, result in figures.validations.items():
        for line in without_small_lines(result).as_data() if result else ():
            values = (line[name][end] for name, end in measures)
            yield model, line["ground"], line["trial"], line["refusals"], *values, line["beats_control"]


SHEETS: dict[str, Callable[[Figures], Rows]] = {
    "about": _about,
    "versions": _versions,
    "outcomes": _outcomes,
    "models": _models,
    "reasons": _reasons,
    "groups": _groups,
    "cases": _cases,
    "answer-times": _answer_times,
    "grounds": _grounds,
    "officers": _officers,
    "entries": _entries,
    "weak-refusals": lambda figures: _audited(figures, figures.weakness),
    "recourse": lambda figures: _audited(figures, figures.recourse),
    "validation": _validation,
}


def as_csv(figures: Figures) -> dict[str, bytes]:
    return {name: csv_bytes(rows(figures)) for name, rows in SHEETS.items()}
