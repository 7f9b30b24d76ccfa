"""A report as a PDF."""

from collections.abc import Iterator, Sequence
from statistics import median
from typing import Final

from contest_core.explainers.counterfactual.waiting import LONGEST_WAIT
from contest_core.fairness.gaps import FEWEST
from contest_core.intervals import Share
from contest_core.models import Decider, Outcome
from contest_core.oversight import validation_words
from contest_core.oversight.report import findings, limits, names
from contest_core.oversight.report.approvals import ProtectedField
from contest_core.oversight.report.figures import Figures, without_small_lines
from contest_core.oversight.report.refusals import MOST_REASONS
from contest_core.oversight.validation import Validation
from contest_core.reports.exhibits import Gauge, caption, chart, heading, small, table, text, together
from contest_core.reports.pdf import Block, render
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment

Blocks = Iterator[Block]
Shares = Sequence[tuple[str, Share]]
#: A chart of ratios ends here.
_WIDEST_RATIO = 2.0
#: A chart stays on one page, so a longer table has none.
_MOST_CHARTED = 12


def pdf(figures: Figures, country: str) -> bytes:
    sections = [_front(figures)]
    if figures.decisions.total:
        sections += [_outcomes(figures), _reasons(figures), _groups(figures)]
    if figures.cases.received:
        sections += [_cases(figures), _overturns(figures), _entries(figures)]
    if figures.audited.totals.refused:
        sections += [_weak(figures), _recourse(figures)]
    sections += [_validations(figures), _back(figures)]
    return render(
        [block for section in sections for block in section],
        title=Text("committee.title"),
        author=figures.lender.name or "Contest",
        footer=Text("committee.footer", period=figures.scope.period, day=figures.day),
        on=figures.day,
        country=country,
    )


def _percent(share: Share) -> str:
    return Text("committee.percent", share=share.value)


def _with_interval(share: Share) -> str:
    return Text("committee.percent-between", share=share.value, low=share.low, high=share.high)


def _bars(shares: Shares, *, interval: bool = True) -> Blocks:
    gauges = []
    for label, share in shares:
        ends = (share.low, share.high) if interval else (None, None)
        gauges.append((label, Gauge(share.value, _percent(share), *ends)))
    if 1 < len(gauges) <= _MOST_CHARTED:
        yield chart(gauges, reach=1)


def _rates(header: Sequence[str], shares: Shares) -> Blocks:
    if not shares:
        yield text(Text("committee.withheld", fewest=FEWEST))
        return
    rows = [(label, share.trials, share.hits, _with_interval(share)) for label, share in shares]
    yield table([*header, Text("committee.column.share-interval")], rows)


def _among_refusals(figures: Figures, title: str, shares: Shares) -> Block:
    """A count of all needs no interval."""
    if figures.decisions.is_sampled:
        header = [title, Text("committee.column.in-sample"), Text("committee.column.share-interval")]
        return table(header, [(label, share.hits, _with_interval(share)) for label, share in shares])
    header = [title, Text("committee.column.refusals"), Text("committee.column.share")]
    return table(header, [(label, share.hits, _percent(share)) for label, share in shares])


def _front(figures: Figures) -> Blocks:
    scope = figures.scope
    product = Text("committee.product", product=scope.product) if scope.product else Text("committee.all-products")
    about = [figures.lender.name, Text("committee.period", period=scope.period), product]
    yield {"kind": "title", "text": Text("committee.title")}
    yield text("\n".join(filter(None, [*about, Text("committee.made", day=figures.day)])))
    if figures.decisions.total:
        yield text(Text("committee.lead"))
    else:
        detail = Text("committee.empty")
        if undated := figures.decisions.undated:
            detail = Text("common.sentences", parts=[Text("committee.found.undated", n=undated), detail])
        yield {"kind": "box", "text": Text("committee.found.no-decisions"), "detail": detail}
    if figures.decisions.total or figures.cases.received:
        five = findings.five(figures)
        yield heading(Text("committee.heading.findings"))
        yield {"kind": "findings", "titles": list(five), "items": list(five.values())}
        yield small(Text("committee.intervals"), Text("committee.see-limits"))
    yield from _basis(figures)


def _basis(figures: Figures) -> Blocks:
    decisions = figures.decisions
    yield heading(Text("committee.heading.basis"))
    rows = []
    for version in sorted(decisions.versions):
        approves = Text("committee.approves.score", threshold=version.threshold)
        if (cutoff := decisions.cutoff(version)) is not None:
            approves = Text("committee.approves.points", cutoff=cutoff)
        rows.append((version.name, version.fingerprint, approves))
    if rows:
        columns: Final = ("version", "fingerprint", "approves")
        yield table([Text(f"committee.column.{name}") for name in columns], rows, words=2)
    for name, deployment in sorted(
        {version.name: made for version, made in decisions.versions.items() if made}.items()
    ):
        yield small(*_about_version(name, deployment))
    number, head = figures.head
    if number:
        yield text(Text("committee.head", n=number, head=head))
        yield small(Text("committee.head-explained"))
    else:
        yield text(Text("committee.no-log"))


def _outcomes(figures: Figures) -> Blocks:
    decisions = figures.decisions
    titles = [Text(f"committee.outcome.{outcome}") for outcome in Outcome]
    totals = [decisions.count(outcome) for outcome in Outcome]
    rows: list[list[str | int]] = [
        [Text(f"committee.decider.{decider}"), *(decisions.outcomes[decider, outcome] for outcome in Outcome)]
        for decider in Decider
    ]
    shares = [(title, Share(count, decisions.total)) for title, count in zip(titles, totals, strict=True)]
    yield together(
        heading(Text("committee.heading.outcomes")),
        *_bars(shares, interval=False),
        table([Text("committee.column.decided-by"), *titles], [*rows, [Text("committee.all"), *totals]]),
        small(Text("committee.outcomes-explained", count=len(decisions.overturned))),
    )
    if decisions.kinds:
        yield caption(Text("committee.caption.models"))
        header = [Text("committee.column.model"), Text("committee.column.decided"), Text("committee.outcome.approved")]
        yield from _rates(header, [(names.group(line), line.share) for line in figures.approvals.by_model])


def _about_version(name: str, deployment: Deployment) -> Iterator[str]:
    count = len(deployment.others.rivals)
    yield Text("committee.stand-ins" if deployment.spec.stand_ins else "committee.rivals", model=name, count=count)
    if band := deployment.spec.policy.refer:
        yield Text("committee.band", start=band.start)


def _reasons(figures: Figures) -> Blocks:
    decisions = figures.decisions
    reasons = figures.reasons
    if not decisions.sample:
        return
    shares: list[tuple[str, Share]] = [
        (Text(f"committee.reason.{source}", reason=reason), share)
        for (source, reason), share in reasons.commonest.items()
    ]
    if reasons.unexplained.hits:
        shares.append((Text("committee.reason.none"), reasons.unexplained))
    among = "committee.reasons.sampled" if decisions.is_sampled else "committee.reasons.counted"
    yield together(
        heading(Text("committee.heading.reasons")),
        text(
            Text(among, n=len(decisions.sample)), Text("committee.reasons.explained", fewest=FEWEST, most=MOST_REASONS)
        ),
        *_bars(shares[:5], interval=decisions.is_sampled),
    )
    if shares:
        yield _among_refusals(figures, Text("committee.column.reason"), shares)


def _groups(figures: Figures) -> Blocks:
    stored = [field for field in figures.approvals.by_field if field.is_stored]
    lead = Text("committee.groups-explained" if stored else "committee.found.no-protected")
    yield together(heading(Text("committee.topic.groups")), text(lead))
    for field in stored:
        yield together(*_group(field), breakable=len(field.lines) > _MOST_CHARTED)


def _group(field: ProtectedField) -> Blocks:
    if not field.lines:
        yield caption(field.label)
        yield text(Text("committee.withheld", fewest=FEWEST))
        return
    ratios = field.ratios
    in_words = {line: Text("committee.ratio", value=r.value, low=r.low, high=r.high) for line, r in ratios.items()}
    if field.reference and ratios:
        in_words[field.reference] = Text("committee.reference")
    rows = [
        (names.group(line), line.share.trials, line.share.hits, _with_interval(line.share), in_words.get(line, "–"))
        for line in field.lines
    ]
    header = [Text("committee.column.group"), Text("committee.column.decided"), Text("committee.outcome.approved")]
    yield caption(field.label)
    yield table([*header, Text("committee.column.share-interval"), Text("committee.column.ratio")], rows)
    if field.reference and 0 < len(ratios) <= _MOST_CHARTED:
        gauges = [(names.group(line), Gauge(r.value, f"{r.value:.2f}", r.low, r.high)) for line, r in ratios.items()]
        note = Text("committee.ratio-chart", group=names.group(field.reference), most=_WIDEST_RATIO)
        yield chart(gauges, reach=_WIDEST_RATIO, mark=1)
        yield small(note)


def _cases(figures: Figures) -> Blocks:
    cases = figures.cases
    rows = [
        (Text("committee.cases.disputes"), cases.disputes),
        (Text("committee.cases.reviews"), cases.reviews),
        (Text("committee.cases.overturned"), cases.states["overturned"]),
        (Text("committee.cases.upheld"), cases.states["upheld"]),
        (Text("committee.cases.withdrawn"), cases.states["withdrawn"]),
        (Text("committee.cases.erased"), cases.states["erased"]),
        (Text("committee.cases.open"), cases.states["open"]),
        (Text("committee.cases.overdue"), cases.overdue),
        (Text("committee.cases.appealed"), cases.appealed),
        (Text("committee.cases.overturned-on-appeal"), cases.overturned_on_appeal),
        (Text("committee.cases.against-advice"), cases.against_advice),
    ]
    yield together(
        heading(Text("committee.topic.cases")),
        text(Text("committee.cases-explained", n=cases.received, day=figures.day)),
        table([Text("committee.column.what"), Text("committee.column.cases")], rows),
    )
    if not cases.days:
        return
    gauges = [
        (Text("committee.days.between" if high else "committee.days.over", low=low, high=high), Gauge(n, f"{n:,}"))
        for (low, high), n in figures.answer_times.items()
    ]
    facts = {"count": len(cases.days), "median": median(cases.days), "most": max(cases.days), "late": cases.late}
    yield together(
        caption(Text("committee.caption.time")),
        text(Text("committee.time-explained", **facts)),
        chart(gauges, reach=len(cases.days)),
    )


def _overturns(figures: Figures) -> Blocks:
    if not figures.cases.answered:
        return
    counts = [Text("committee.column.answered"), Text("committee.column.overturned")]
    grounds = [(names.ground(line), line.share) for line in figures.by_ground]
    yield together(
        caption(Text("committee.caption.grounds")),
        text(Text("committee.grounds-explained")),
        *_bars(grounds),
        *_rates([Text("committee.column.ground"), *counts], grounds),
    )
    officers = [(names.officer(line, figures.cases), line.share) for line in figures.by_officer]
    yield together(
        caption(Text("committee.caption.officers")),
        text(Text("committee.officers-explained")),
        *_rates([Text("committee.column.officer"), *counts], officers),
        breakable=len(officers) > _MOST_CHARTED,
    )


def _entries(figures: Figures) -> Blocks:
    if not figures.entries:
        return
    rows = []
    for entry in figures.entries:
        counts: Sequence[str | int] = ["–"] * 3
        if entry.among:
            counts = [entry.among, entry.same_value, entry.with_grounds]
        rows.append([entry.label, entry.corrected, *counts])
    columns: Final = ("entry", "corrected", "undisputed", "same-value", "with-grounds")
    yield together(
        heading(Text("committee.heading.entries")),
        text(Text("committee.entries-explained")),
        table([Text(f"committee.column.{name}") for name in columns], rows),
        small(Text("committee.entries-method")),
    )


def _examined(figures: Figures) -> str:
    code = "committee.examined.sampled" if figures.decisions.is_sampled else "committee.examined.counted"
    return Text(code, n=figures.audited.totals.refused)


def _weak(figures: Figures) -> Blocks:
    shares = [(Text(f"committee.weakness.{name}"), share) for name, share in figures.weakness.items()]
    if figures.audited.totals.without_vote:  # a count of 0 would pass for a finding
        shares = shares[-1:]
    yield together(
        heading(Text("committee.heading.weak")),
        text(Text("committee.weak-explained"), _examined(figures)),
        _among_refusals(figures, Text("committee.column.result"), shares),
    )


def _recourse(figures: Figures) -> Blocks:
    shares = [
        (Text(f"committee.recourse.{way}"), share)
        for way, share in figures.recourse.items()
        if share.hits or way in ("none_exists", "found")
    ]
    yield together(
        heading(Text("committee.heading.recourse")),
        text(Text("committee.recourse-explained", years=LONGEST_WAIT // 12), _examined(figures)),
        _among_refusals(figures, Text("committee.column.result"), shares),
    )


def _validations(figures: Figures) -> Blocks:
    if not figures.validations:
        return
    lead = [Text("committee.validation-explained")]
    if figures.unvalidated:
        lead.append(Text("committee.not-validated", models=figures.unvalidated, n=len(figures.unvalidated)))
    yield together(heading(Text("committee.heading.validation")), text(*lead))
    for model, result in figures.validations.items():
        if result:
            yield together(*_validation(model, result))


def _validation(model: str, result: Validation) -> Blocks:
    day = result.day
    yield caption(Text("committee.validated" if day else "committee.validated-undated", model=model, day=day))
    yield text(*validation_words.summary(result))
    header, *rows = validation_words.rows(without_small_lines(result))
    if rows:
        yield table(header, rows)
    yield small(*validation_words.cautions(result), Text("committee.validation-terms", fewest=FEWEST))


def _back(figures: Figures) -> Blocks:
    yield heading(Text("committee.heading.limits"))
    yield {"kind": "list", "items": limits.of(figures)}
    if figures.decisions.total or figures.cases.received:
        yield together(heading(Text("committee.heading.small")), text(Text("committee.small-explained", fewest=FEWEST)))
