"""Counterfactuals, LIME and the anchor, each with the person's own rules laid over it."""

from collections.abc import Iterator, Mapping, Sequence

from contest_core.drawing.markup import Markup, chip, tag, unseen
from contest_core.drawing.rules import rule_note
from contest_core.drawing.sheet import Sheet
from contest_core.drawing.tracks import Axis, arrow, from_to, key, mark, row
from contest_core.explainers.anchors import coverage
from contest_core.inquiry import pointing
from contest_core.inquiry.board import Board
from contest_core.judging.evidence.blanks import Lack
from contest_core.schema import Condition, Value
from contest_core.wording import Text

_MOST_CONDITIONS = 4
_MOST_EDITS = 2


def _person(board: Board, axis: Axis) -> Iterator[Markup]:
    name = axis.field.name
    yield from [mark("before", axis.at(board.inquiry.applicant.values[name]))] if name in board.edits else []
    yield mark("you", axis.at(board.shown.applicant.values[name]))


def _move(board: Board, name: str, old: Value, new: Value, kind: str) -> Markup:
    axis = Axis.of(board, name)
    field = board.shown.schema[name]
    half = 0.0 if kind == "edit" or not field.levels else 0.1
    zone = kind != "edit" and board.too_small(name)
    shaded = [mark("zone", axis.place(zone[0] - half), axis.place(zone[1] + half))] if zone else []
    change = from_to(field, old, new)
    if field.levels:  # their names are long, and the record gives the present one
        change = Text("dashboard.to", new=field.show(new))
    words = tag("span", field.label, " ", tag("strong", change))
    return row(words, *axis.lines(), *shaded, arrow(kind, axis.at(old), axis.at(new)), *_person(board, axis))


def _filling(board: Board, lack: Lack) -> Markup:
    axis = Axis.of(board, lack.field)
    (low, high) = lack.approving[0]
    span = axis.field.show(low)
    if low != high:
        span = Text("dashboard.anywhere", low=span, high=axis.field.show(high))
    words = tag("span", axis.field.label, " ", tag("strong", Text("dashboard.to", new=span)))
    marks = mark("bar for", axis.at(low), axis.at(high)), arrow("lasting", axis.at(None), axis.at(low))
    return row(words, *axis.lines(), *marks, *_person(board, axis))


def counterfactuals(board: Board, sheet: Sheet) -> None:
    shown = board.shown
    before = board.inquiry.applicant.values
    if edits := board.largest_edits[:_MOST_EDITS]:
        moves = (_move(board, name, before[name], value, "edit") for name, value in edits)
        title = Text(
            "dashboard.largest-edits" if len(board.edits) > len(edits) else "dashboard.your-edits", n=len(edits)
        )
        sheet.put(tag("div", tag("p", chip(title)), *moves))
    ways = board.counterfactuals
    if ways or board.lack:
        sheet.say(Text(f"dashboard.ways.{shown.decision.side}"))
    elif shown.alternatives.of_any_kind.outcome == "none_exists":
        sheet.say(Text("dashboard.no-way-exists", most=shown.options.max_changes))
    else:
        sheet.say(Text("dashboard.no-way"))
    if lack := board.lack:
        sheet.put(tag("div", tag("p", chip(Text("dashboard.way.missing"), "good")), _filling(board, lack)))
    for place, (found, kind) in enumerate(ways):
        with sheet.beside():
            sheet.put(tag("p", chip(Text(f"dashboard.way.{kind}"), {"lasting": "good", "fault": "warn"}.get(kind, ""))))
            subject = Text("verdict.list", items=[shown.schema[name].label for name in found.changes])
            rule = pointing.at_counterfactual(found)
            sheet.offer(board, f"way-{place}", Text("dashboard.point.change"), subject, rule)
        sheet.tell_result(board, f"way-{place}", rule)
        moves = (_move(board, name, shown.applicant.values[name], new, kind) for name, new in found.changes.items())
        sheet.put(tag("div", *moves))
    zone = Text("dashboard.key.zone") if any(board.too_small(n) for found, _ in ways for n in found.changes) else ""
    you = Text("dashboard.key.you") if ways or edits else ""
    was = Text("dashboard.key.before") if edits else ""
    sheet.put(key(you=you, before=was, zone=zone))


def weights(board: Board, sheet: Sheet) -> None:
    shown = board.shown
    surrogate = board.shown.explanations.surrogate
    if not (names := board.weighted):
        sheet.say(Text("explanations.no-weights"))
        return
    was = board.inquiry.explanations.surrogate.weights
    reach = 2.3 * max(abs(end) for n in names for w in (surrogate.weights[n], was[n]) for end in (w.low, w.high))
    for name in names:
        field = shown.schema[name]
        weight = surrogate.weights[name]
        expected = board.expected(name)
        way = weight.way
        what = Text(
            f"dashboard.weight.{'more' if field.has_order else 'level'}.{way}", label=field.label, more=field.more
        )
        marks = [mark(f"bar {way}", 0.5, 0.5 + weight.weight / reach), mark("zero", 0.5)]
        marks.append(mark("interval", 0.5 + weight.low / reach, 0.5 + weight.high / reach))
        marks += [mark("before", 0.5 + was[name].weight / reach)] if board.edits else []
        marks += [mark(f"expected {'right' if expected > 0 else 'left'}", 0.5 + expected * 0.48)] if expected else []
        hope = Text("dashboard.expected-help" if expected > 0 else "dashboard.expected-harm") if expected else ""
        with sheet.beside():
            sheet.put(row(tag("span", what, unseen(hope)), *marks))
            rule = pointing.at_weight(shown.subject, name, weight.weight)
            sheet.offer(board, f"weight-{name}", Text("dashboard.point.weight"), field.label, rule)
        sheet.tell_result(board, f"weight-{name}", rule)
        for broken in board.broken_on(name):
            if broken.rule != rule:
                sheet.put(rule_note(broken, shown.schema))
    expects = Text("dashboard.key.expected") if any(map(board.expected, names)) else ""
    sheet.put(key(expected=expects, interval=Text("dashboard.key.interval")))
    if surrogate.quality == "poor":
        sheet.say(Text("dashboard.poor-fit"), kind="aside")


def _ranges(board: Board, layers: Mapping[str, Sequence[Condition]]) -> Iterator[Markup]:
    """A line for each field. It is worded by the first layer that names it."""
    first: dict[str, tuple[str, Condition]] = {}
    for kind, conditions in layers.items():
        first |= {condition.field: (kind, condition) for condition in conditions if condition.field not in first}
    for name, (kind, condition) in list(first.items())[:_MOST_CONDITIONS]:
        axis = Axis.of(board, name)
        words = condition.words(board.shown.schema)
        spans = [span for k, rule in layers.items() for c in rule if c.field == name for span in axis.spans(k, c)]
        yield row(Text(f"dashboard.condition.{kind}", condition=words), *axis.lines(), *spans, *_person(board, axis))


def anchor(board: Board, sheet: Sheet) -> None:
    shown = board.shown
    own = board.own_rule
    found = shown.explanations.short_anchor
    yours = own.conditions if own else ()
    earlier = board.inquiry.explanations.short_anchor.conditions if board.edits else ()
    around = () if found.conditions else board.surroundings
    rows = _ranges(
        board, {"anchored": found.conditions, "around": around, "yours": yours, "once": earlier[: 2 - bool(around)]}
    )
    who = "some" if found.conditions else "all"
    share = Text(
        f"dashboard.anchor.{shown.decision.group}.{found.sampler}.{who}", hits=int(100 * found.agreement.precision)
    )
    standing = chip(Text("dashboard.certified")) if found.eligible else chip(Text("dashboard.uncertified"), "warn")
    sheet.put(tag("div", tag("p", share, " ", standing), *rows, kind=shown.decision.side))
    with sheet.beside():
        both = coverage([*yours, *found.conditions], shown.schema, shown.explanations.nearby())
        overlap = (
            Text("dashboard.key.yours" if round(both, 2) else "dashboard.key.yours-apart", share=both) if own else ""
        )
        once = Text("dashboard.key.before") if earlier else ""
        sheet.put(key(once=once, yours=overlap))
        label = Text(f"dashboard.point.anchor.{shown.decision.side}")
        rule = pointing.at_anchor(shown.subject, found.conditions or around)
        sheet.offer(board, "anchor", label, Text("dashboard.method.anchor"), rule)
    sheet.tell_result(board, "anchor", rule)
