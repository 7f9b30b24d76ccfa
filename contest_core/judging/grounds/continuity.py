"""A near twin (Theorem 1): a counterfactual nearer than epsilon conflicts with continuity."""

from dataclasses import dataclass, replace

from contest_core.explainers.counterfactual import Counterfactual, Room, Search, nearest, rooms_within
from contest_core.explainers.explanations import Explanations
from contest_core.explainers.subject import Subject
from contest_core.judging.grounds.claim import RuleClaim
from contest_core.judging.grounds.ground import Ground, RuleTest, from_rule
from contest_core.judging.rules import Continuity, RuleResult, Unbroken
from contest_core.judging.verdict import Finding, Rung, phrases
from contest_core.schema import Schema
from contest_core.schema.policy import Policy
from contest_core.wording import Text

#: The most entries in which a near twin differs, unless counterfactuals may change more. Limits do not apply to it.
TWIN_CHANGES = 3


@dataclass(frozen=True)
class ContinuityCheck:
    rule: Continuity
    search: Search

    @property
    def twin(self) -> Counterfactual | None:
        """A near-identical record with the other decision."""
        return self.search.found[0] if self.search.found else None

    @property
    def conflict(self) -> bool:
        return self.twin is not None


def check_continuity(
    subject: Subject, rule: Continuity, max_changes: int, known: Search | None = None
) -> ContinuityCheck:
    """The person's own locks do not apply: the twin is somebody else, and not advice.

    `known` is a search without any limits, which may show already that nobody is near enough. A policy rule draws its
    line on purpose, so the twin of somebody on either side of one is sought by the score alone.
    """
    if subject.decision.by_rule_alone:
        return ContinuityCheck(rule, Search((), "none_exists"))
    if subject.decision.approved and subject.model.tests:
        subject = replace(subject, model=replace(subject.model, policy=Policy()))
        known = None
    if known and any(found.proven_nearest and found.distance >= rule.epsilon for found in known.found):
        return ContinuityCheck(rule, Search((), "none_exists"))
    return ContinuityCheck(rule, nearest(subject, rooms_under(subject, rule), max_changes, closer_than=rule.epsilon))


def rooms_under(subject: Subject, rule: Continuity) -> list[Room]:
    return [
        _short_of_exempt_steps(subject, rule, room)
        for room in rooms_within(subject, {})
        if not rule.fields or subject.schema.names[room.column] in rule.fields or room.column in subject.ties.follows
    ]


def _short_of_exempt_steps(subject: Subject, rule: Continuity, room: Room) -> Room:
    field = subject.schema.fields[room.column]
    for step in (field.encode(exemption.at) for exemption in rule.exempt if exemption.field == field.name):
        before = round(step - field.step, field.decimals)
        room = room.within(low=step) if room.own >= step else room.within(high=before)
    return room


def check(person: Explanations, rule: Continuity) -> ContinuityCheck:
    return person.once(rule, lambda: check_continuity(person.subject, rule, _most_changes(person), person.nearest))


def _most_changes(person: Explanations) -> int:
    return max(TWIN_CHANGES, person.options.max_changes)


def _unbroken(schema: Schema, person: Explanations, rule: Continuity, _: object) -> Unbroken:
    if person.subject.decision.by_rule_alone:
        return Unbroken(RuleResult.NO_CONFLICT, Text("explanations.no-twin-by-rule"))
    if check(person, rule).search.outcome == "none_exists":
        return Unbroken(RuleResult.NO_CONFLICT, Text("explanations.no-twin", n=_most_changes(person)))
    return Unbroken(RuleResult.UNSETTLED, Text("explanations.twin-search-stopped"))


def _broken_by(schema: Schema, rule: Continuity, first: Subject, second: Subject) -> str:
    one = first.decision
    other = second.decision
    if one.approved == other.approved or one.passes == other.passes:
        return ""
    before = schema.decode(first.point)
    after = schema.decode(second.point)
    if not first.ties.kept_by(second.point):
        return ""
    moved = [column for column in first.movable if before[schema.names[column]] != after[schema.names[column]]]
    chosen = [column for column in moved if column not in first.ties.follows]
    allowed = [room.column for room in rooms_under(first, rule) if not _leaves(room, second.point[room.column])]
    if not set(moved) <= set(allowed) or first.space.distance(first.point, second.point, chosen) >= rule.epsilon:
        return ""
    changes = {schema.names[column]: after[schema.names[column]] for column in moved}
    return Text(f"grounds.twin.{one.side}", changes=phrases.changes(schema, before, changes))


def _leaves(room: Room, value: float) -> bool:
    return value < room.low or value > room.high


def _finding(schema: Schema, subject: Subject, found: ContinuityCheck) -> Finding:
    twin = found.search.found[0]
    changes = phrases.changes(schema, schema.decode(subject.point), twin.changes)
    summary = Text(f"grounds.twin.{subject.decision.side}", changes=changes)
    numbers = {"changes": twin.changes, "distance": twin.distance, "epsilon": found.rule.epsilon}
    return from_rule(schema, found.rule, Rung.SOMEWHERE_CONTESTABLE, summary, numbers)


_TEST = RuleTest(lambda person, rule, _: check(person, rule), _finding, _unbroken, _broken_by)
GROUND = Ground("continuity", claims=(RuleClaim,), rule_test=_TEST)
