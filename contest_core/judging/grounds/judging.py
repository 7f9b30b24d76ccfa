"""From an inquiry to its verdict. Claims are proven one by one, so each is judged alone, and all together."""

from collections.abc import Callable, Iterator
from functools import partial

from contest_core.explainers.explanations import Explanations
from contest_core.failures import try_or_none
from contest_core.judging.evidence.peers import peers_of
from contest_core.judging.grounds import GROUNDS, Claims, correction, multiplicity
from contest_core.judging.grounds.claim import NumberedRule, RuleClaim
from contest_core.judging.grounds.ground import Found, Results, RuleTest
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.judging.rules import Rule
from contest_core.judging.verdict import Finding, Verdict
from contest_core.judging.verdict.ladder import GroundName, strongest_first
from contest_core.models import Outcome
from contest_core.wording import Text


def judge(inquiry: Inquiry, *, in_full: bool = True) -> Verdict:
    """A test that breaks is named in the verdict, and the others still count.

    Only a verdict `in_full` counts peers and looks at blanks, on which no level depends.
    """
    if not inquiry.proven:  # an older case may hold two values, and its review must still open
        inquiry.claims.require_one_value_each(inquiry.schema)
    findings: list[Finding] = []
    notes: list[str] = []

    def run(test: Callable[[Inquiry], Results]) -> bool:
        for result in test(inquiry):
            if isinstance(result, str):
                notes.append(result)
            elif in_full:
                findings.append(_with_peers(inquiry, result))
            else:
                findings.append(result.finding)
        return True

    tests = [(ground.name, ground.test) for ground in GROUNDS.values()]
    tests += [(rule.kind, partial(_against, rule=rule)) for _, rule, _ in inquiry.rules_to_test]
    broken = [name for name, test in tests if not try_or_none(name, partial(run, test))]
    missing: list[GroundName] = list(dict.fromkeys(broken))
    return Verdict(
        approved=inquiry.decision.approved,
        refused=not inquiry.approved,
        referred=inquiry.decision.referred,
        pending=inquiry.pending,
        ruled=bool(inquiry.decision.rules),
        findings=strongest_first(findings),
        close_call="" if "multiplicity" in missing else multiplicity.close_call(inquiry),
        notes=tuple(notes),
        missing=tuple(Text(f"verdict.ground.{name}") for name in missing),
        lacking=correction.lacking(inquiry) if in_full else None,
    )


def findings_of(inquiry: Inquiry, ground: str) -> list[Finding]:
    """One ground's, apart from those that rest on a person's rule."""
    return [result.finding for result in GROUNDS[ground].test(inquiry) if isinstance(result, Found)]


def rule_test(rule: Rule) -> RuleTest:
    if (test := GROUNDS[rule.kind].rule_test) is None:
        raise TypeError(f"The ground {rule.kind} takes no rule.")
    return test


def conflict(person: Explanations, rule: Rule, outcome: Outcome | None = None) -> object | None:
    """The rule's check, if it found a conflict. `outcome` is the lender's, where that may not be the model's."""
    outcome = outcome or person.subject.decision.outcome

    def checked() -> object | None:
        check = rule_test(rule).check(person, rule, outcome)
        return check if check and check.conflict else None

    return person.once(("conflict", rule, outcome), checked)


def rule_finding(inquiry: Inquiry, rule: Rule) -> Finding | None:
    check = conflict(inquiry.explanations, rule, inquiry.outcome)
    return rule_test(rule).finding(inquiry.schema, inquiry.subject, check) if check else None


def _against(inquiry: Inquiry, rule: Rule) -> Iterator[Found]:
    if finding := rule_finding(inquiry, rule):
        if inquiry.subject.frugal:  # to count the peers would take several calls of the model for each
            yield Found(finding)
        else:
            yield Found(finding, lambda peers: peers.share(rule, partial(conflict, rule=rule)))


def _with_peers(inquiry: Inquiry, found: Found) -> Finding:
    if not found.share:
        return found.finding
    peers = peers_of(inquiry.others, inquiry.explanations.options, inquiry.decision.approved)
    return found.finding.model_copy(update={"shared_by": found.share(peers)})


def to_answer(inquiry: Inquiry, *, test_rules: bool = True) -> Claims:
    """The claims as a case keeps them. A rule needs an answer only if it is the person's own, and broken."""

    def needs_answer(listed: NumberedRule) -> bool:
        if not (test_rules and listed.own):
            return False
        return try_or_none(listed.rule.kind, lambda: rule_finding(inquiry, listed.rule)) is not None

    schema = inquiry.schema
    record = inquiry.applicant.values
    filed = [
        claim.filed(schema, record, number)
        for kind in sorted({claim.kind for claim in inquiry.claims} - {"rule"})
        for number, claim in enumerate(inquiry.claims.of(kind), 1)
    ]
    filed += [
        RuleClaim(rule=each.rule).filed(schema, record, each.number) for each in inquiry.rules if needs_answer(each)
    ]
    return Claims(filter(None, filed))
