"""What each ground supplies: its claims, and a test that gives findings and notes."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, NamedTuple

from contest_core.explainers.explanations import Explanations
from contest_core.explainers.subject import Subject
from contest_core.intervals import Share
from contest_core.judging.evidence.peers import Peers
from contest_core.judging.evidence.supposition import Supposition
from contest_core.judging.grounds.claim import Claim
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.rules import Rule, Unbroken
from contest_core.judging.verdict import Finding, Rung, phrases
from contest_core.judging.verdict.ladder import GroundName
from contest_core.models import Outcome
from contest_core.schema import Schema
from contest_core.wording import Text


class Found(NamedTuple):
    finding: Finding
    #: Counts the peers who get it too.
    share: Callable[[Peers], Share] | None = None

    def adding(self, *caveats: str, falls: bool = False) -> "Found":
        changes = {"assumption": phrases.sentences(self.finding.assumption, *caveats), "falls": falls}
        return self._replace(finding=self.finding.model_copy(update=changes))


#: Findings, and notes on what raises no level.
Results = Iterable[Found | str]


@dataclass(frozen=True)
class RuleTest:
    """For a ground that a person states as a rule."""

    #: Gives a check that has a `conflict`, or None where none can be found. The outcome is the lender's.
    check: Callable[[Explanations, Any, Outcome], Any]
    #: What a check with a conflict shows.
    finding: Callable[[Schema, Subject, Any], Finding]
    #: What it means that there is none. Only a reader needs this, so an audit is spared the work.
    unbroken: Callable[[Schema, Explanations, Any, Outcome], Unbroken]
    #: How two given records break the rule, if they do.
    broken_by: Callable[[Schema, Any, Subject, Subject], str] = lambda *_: ""


@dataclass(frozen=True)
class Ground:
    name: GroundName
    test: Callable[[Inquiry], Results] = lambda _: ()
    claims: tuple[type[Claim], ...] = ()
    rule_test: RuleTest | None = None


def together_or_alone(inquiry: Inquiry, test: Callable[[Supposition], Found | None]) -> Found | None:
    """What all claims together show. Failing that, what fewer would show if the rest could not be proven."""
    if (found := test(inquiry.if_true)) or inquiry.proven:
        return found
    found = next(filter(None, map(test, inquiry.if_true.parts())), None)
    caveat = Text("grounds.falls")
    return found and found.adding(caveat, falls=True)


def from_rule(schema: Schema, rule: Rule, level: Rung, summary: str, numbers: dict[str, object]) -> Finding:
    """A conflict with a person's own rule. None reaches the top two rungs."""
    assumption = Text("grounds.if-rule", rule=rule.words(schema))
    return Finding(ground=rule.kind, level=level, summary=summary, assumption=assumption, numbers=numbers)
