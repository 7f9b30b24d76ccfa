"""Counterfactuals, LIME and the anchor, each with the person's own rules laid over it."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Literal

from contest_core.drawing.markup import Markup, tag
from contest_core.drawing.rules import rule_note
from contest_core.drawing.sheet import Sheet
from contest_core.drawing.tracks import Axis, arrow, from_to, key, levels, mark, row
from contest_core.explainers.counterfactual import Counterfactual
from contest_core.inquiry import counselling, questions
from contest_core.inquiry.board import Board, Way
from contest_core.judging.evidence.blanks import Lack
from contest_core.judging.rules import Continuity, Monotonicity, ReasonRule, Rule
from contest_core.schema import Condition, Value
from contest_core.wording import Text

Layer = Literal["anchored", "yours"]
_MOST_CONDITIONS = 6
_MOST_EDITS = 2
#: The longest bar takes a little under half of the line.
_BAR_ROOM = 2.1


def _person(board: Board, axis: Axis) -> Iterator[Markup]:
    name = axis.field.name
    if name in board.edits:
        yield mark("before", axis.at(board.inquiry.applicant.values[name]))
    yield mark("you", axis.at(board.shown.applicant.values[name]))


def _results(board: Board, sheet: Sheet, kind: type[Rule]) -> None:
    for tested in board.results_of(kind):
        if board.edits:
            sheet.put(rule_note(board.on_file(tested), board.shown.schema, edited=tested))
        else:
            sheet.put(rule_note(tested, board.shown.schema))


def _move(board: Board, name: str, old: Value, new: Value, kind: str) -> Markup:
    field = board.shown.schema[name]
    words = tag("span", field.label, ": ", tag("strong", from_to(field, old, new)))
    if field.levels:
        return tag("div", tag("p", words), kind="plot")
    axis = Axis.of(board, name)
    marks = list(axis.lines())
    if kind != "edit" and (zone := board.too_small(name)):
        marks.append(mark("zone", *map(axis.place, zone)))
    marks += [arrow(kind, axis.at(old), axis.at(new)), *_person(board, axis)]
    return row(words, *marks, ends=axis.ends)


def _filling(board: Board, lack: Lack) -> Markup:
    field = board.shown.schema[lack.field]
    low, high = lack.approving[0]
    span = field.show(low)
    if low != high:
        span = Text("dashboard.anywhere", low=span, high=field.show(high))
    words = tag("span", field.label, ": ", tag("strong", span))
    if field.levels:
        return tag("div", tag("p", words), kind="plot")
    axis = Axis.of(board, lack.field)
    return row(
        words, *axis.lines(), mark("bar for", axis.at(low), axis.at(high)), *_person(board, axis), ends=axis.ends
    )


def _option(title: str, kind: str, *lines: Markup) -> Markup:
    return tag("div", tag("p", title, kind="option-title"), *lines, kind=f"option {kind}")


def _way(board: Board, found: Counterfactual, kind: Way) -> Markup:
    """An entry that only follows gets no track of its own."""
    shown = board.shown
    record = shown.applicant.values
    lines = [_move(board, name, record[name], new, kind) for name, new in found.chosen.items()]
    is_advice = kind not in ("other", "risk", "fault")
    note = counselling.what_it_takes(shown, found) if is_advice else counselling.what_follows(shown, found)
    if note:
        lines.append(tag("p", note))
    for name in found.following:
        field = shown.schema[name]
        lines.append(tag("p", field.label, ": ", from_to(field, record[name], found.changes[name]), kind="aside"))
    return _option(Text(f"dashboard.way.{kind}"), kind, *lines)


def counterfactuals(board: Board, sheet: Sheet) -> None:
    shown = board.shown
    if edits := board.largest_edits[:_MOST_EDITS]:
        before = board.inquiry.applicant.values
        moves = (_move(board, name, before[name], value, "edit") for name, value in edits)
        all_shown = len(edits) == len(board.edits)
        sheet.put(_option(Text("dashboard.your-edits" if all_shown else "dashboard.largest-edits"), "edit", *moves))
    ways = board.counterfactuals
    if opening := counselling.opening(board.edited):
        sheet.say(opening)
    if ways and not (board.lack or shown.decision.approved) and all(kind in ("other", "fault") for _, kind in ways):
        sheet.say(Text("dashboard.ways.not-open"))
    elif ways or board.lack:
        sheet.say(Text(f"dashboard.ways.{shown.decision.side}"))
    elif shown.alternatives.of_any_kind.outcome == "none_exists":
        sheet.say(Text("dashboard.no-way-exists", most=shown.options.max_changes))
    else:
        sheet.say(Text("dashboard.no-way"))
    if lack := board.lack:
        sheet.put(_option(Text("dashboard.way.missing"), "lasting", _filling(board, lack)))
    for found, kind in ways:
        sheet.put(_way(board, found, kind))
    numbers = [name for found, _ in ways for name in found.chosen if not shown.schema[name].levels]
    if numbers:
        legend = {"you": Text("dashboard.key.you")}
        if edits:
            legend["before"] = Text("dashboard.key.before")
        if any(map(board.too_small, numbers)):
            legend["zone"] = Text("dashboard.key.zone")
        sheet.put(key(**legend))
    sheet.ask("changes", partial(questions.about_changes, board))
    _results(board, sheet, Continuity)


def weights(board: Board, sheet: Sheet) -> None:
    surrogate = board.shown.explanations.surrogate
    if names := board.weighted:
        sheet.say(Text("dashboard.weights"))
        sheet.put(tag("div", *_weights(board, names)))
        if board.edits:
            sheet.put(key(before=Text("dashboard.key.before")))
        if unshown := board.reason_without_weight:
            sheet.say(Text("dashboard.reason-without-bar", label=board.shown.schema[unshown].label), kind="aside")
        if any(surrogate.weights[name].way == "unclear" for name in names):
            sheet.say(Text("dashboard.stripes"), kind="aside")
        if any(map(board.expected, names)):
            sheet.put(key(expected=Text("dashboard.key.expected")))
        if surrogate.quality == "poor":
            sheet.say(Text("dashboard.poor-fit"), kind="aside")
    else:
        sheet.say(Text("dashboard.no-weights"))
    sheet.ask("direction", partial(questions.about_directions, board))
    _results(board, sheet, Monotonicity)


def _weights(board: Board, names: Sequence[str]) -> Iterator[Markup]:
    now = board.shown.explanations.surrogate.weights
    was = board.inquiry.explanations.surrogate.weights
    reach = _BAR_ROOM * max(abs(each[name].weight) for name in names for each in (now, was))
    for name in names:
        field = board.shown.schema[name]
        way = now[name].way
        if field.has_order:
            words = Text(f"dashboard.weight.more.{way}", label=field.label, more=field.more)
        else:
            level = field.show(board.shown.applicant.values[name])
            words = Text(f"dashboard.weight.level.{way}", label=field.label, level=level)
        marks = [mark(f"bar {way}", 0.5, 0.5 + now[name].weight / reach), mark("zero", 0.5)]
        if board.edits:
            marks.append(mark("before", 0.5 + was[name].weight / reach))
        if board.expected(name) > 0:
            marks.append(mark("expected right", 0.98))
        elif board.expected(name) < 0:
            marks.append(mark("expected left", 0.02))
        ends = (Text("dashboard.lowers"), Text("dashboard.raises")) if name == names[-1] else None
        yield row(words, *marks, ends=ends)


def _ranges(board: Board, layers: Mapping[Layer, Sequence[Condition]]) -> Iterator[Markup]:
    """A line for each field. It is worded by the first layer that names it."""
    first: dict[str, tuple[Layer, Condition]] = {}
    for layer, conditions in layers.items():
        for condition in conditions:
            first.setdefault(condition.field, (layer, condition))
    for name, (layer, condition) in list(first.items())[:_MOST_CONDITIONS]:
        field = board.shown.schema[name]
        words = condition.words(board.shown.schema)
        if layer == "yours":
            words = Text("dashboard.in-your-rule", condition=words)
        on_field = [(kind, each) for kind, rule in layers.items() for each in rule if each.field == name]
        if field.levels:
            kinds: dict[str, Sequence[Value]] = {kind: each.levels or () for kind, each in on_field}
            yield levels(words, field, kinds | {"own": [board.shown.applicant.values[name]]})
        else:
            axis = Axis.of(board, name)
            spans = [span for kind, each in on_field for span in axis.spans(kind, each)]
            yield row(words, *axis.lines(), *spans, *_person(board, axis), ends=axis.ends)


def anchor(board: Board, sheet: Sheet) -> None:
    shown = board.shown
    found = shown.explanations.short_anchor
    own = board.own_rule
    hits = int(100 * found.agreement.precision)
    if found.conditions:
        lead = Text(f"dashboard.anchor.{shown.decision.group}.{found.sampler}", hits=hits)
    else:
        lead = Text(f"dashboard.no-anchor.{shown.decision.group}.{found.sampler}", hits=hits)
    if board.edits:
        sheet.say(Text("dashboard.anchor-edited"))
    sheet.say(lead)
    layers: dict[Layer, Sequence[Condition]] = {"anchored": found.conditions or board.surroundings}
    legend = {"you": Text("dashboard.key.you"), "anchored": Text("dashboard.key.anchored")}
    if not found.conditions and board.surroundings:
        sheet.say(Text("dashboard.surroundings"))
        legend["anchored"] = Text("dashboard.key.tried")
    if board.edits:
        legend["before"] = Text("dashboard.key.before")
    if own:
        layers["yours"] = own.conditions
        legend["yours"] = Text("dashboard.key.yours")
    if rows := list(_ranges(board, layers)):
        sheet.put(tag("div", *rows, key(**legend), kind=shown.decision.side))
    if not found.eligible:
        sheet.say(Text("dashboard.uncertified"), kind="aside")
    sheet.ask("anchor", partial(questions.about_anchor, board))
    _results(board, sheet, ReasonRule)
