"""From a hearing to its verdict. Claims are proven one by one, so each is judged alone, and all together."""

from collections.abc import Callable, Iterator
from functools import partial

from contest_core.evidence.peers import peers_of
from contest_core.explainers.explanations import Explanations
from contest_core.failures import try_or_none
from contest_core.grounds import GROUNDS, Claims, correction, multiplicity
from contest_core.grounds.ground import Found, Results
from contest_core.grounds.hearing import Hearing
from contest_core.rules import Rule
from contest_core.verdict import Finding, Verdict
from contest_core.verdict.ladder import strongest_first
from contest_core.wording import Text


def judge(hearing: Hearing, *, in_full: bool = True) -> Verdict:
    """A test that breaks is named in the verdict, and the others still count.

    Only a verdict `in_full` counts peers and looks at blanks, on which no level depends.
    """
    if not hearing.proven:  # an older case may hold two values, and its review must still open
        hearing.claims.require_one_value_each(hearing.schema)
    findings: list[Finding] = []
    notes: list[str] = []

    def run(test: Callable[[Hearing], Results]) -> bool:
        for result in test(hearing):
            if isinstance(result, str):
                notes.append(result)
            else:
                findings.append(_with_peers(hearing, result) if in_full else result.finding)
        return True

    tests = [(ground.name, ground.test) for ground in GROUNDS.values()]
    tests += [(rule.kind, partial(_against, rule=rule)) for rule in hearing.claims.rules]
    missing = dict.fromkeys(name for name, test in tests if not try_or_none(name, partial(run, test)))
    return Verdict(
        approved=hearing.decision.approved,
        refused=not hearing.approved,
        referred=hearing.decision.referred,
        pending=hearing.pending,
        ruled=bool(hearing.decision.rules),
        findings=strongest_first(findings),
        close_call="" if "multiplicity" in missing else multiplicity.close_call(hearing),
        notes=tuple(notes),
        missing=tuple(Text(f"verdict.ground.{name}") for name in missing),
        lacking=correction.lacking(hearing) if in_full else None,
    )


def conflict(person: Explanations, rule: Rule) -> object | None:
    """The rule's check, if it found a conflict."""

    def checked() -> object | None:
        check = GROUNDS[rule.kind].check(person, rule)
        return check if check and check.conflict else None

    return person.once(("conflict", rule), checked)


def _against(hearing: Hearing, rule: Rule) -> Iterator[Found]:
    if (check := conflict(hearing.explanations, rule)) and (finding := GROUNDS[rule.kind].finding):
        yield Found(
            finding(hearing.schema, hearing.subject, check),
            lambda peers: peers.share(rule, partial(conflict, rule=rule)),
        )


def rule_finding(hearing: Hearing, rule: Rule) -> Finding | None:
    return first_finding(hearing, partial(_against, rule=rule))


def first_finding(hearing: Hearing, test: Callable[[Hearing], Results]) -> Finding | None:
    return next((_with_peers(hearing, result) for result in test(hearing) if isinstance(result, Found)), None)


def _with_peers(hearing: Hearing, found: Found) -> Finding:
    peers = peers_of(hearing.others, hearing.explanations.options, hearing.decision.approved)
    return found.finding.model_copy(update={"shared_by": found.share(peers) if found.share else None})


def to_answer(hearing: Hearing, *, test_rules: bool = True) -> Claims:
    """The claims as a case keeps them. A rule needs an answer only if the model breaks it."""

    def needs_answer(rule: Rule) -> bool:
        return test_rules and try_or_none(rule.kind, lambda: conflict(hearing.explanations, rule)) is not None

    return Claims(
        filed
        for kind in sorted({claim.kind for claim in hearing.claims})
        for number, claim in enumerate(hearing.claims.of(kind), 1)
        if (not claim.rule or needs_answer(claim.rule)) and (filed := claim.filed(hearing, number))
    )
