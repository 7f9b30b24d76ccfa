"""The one path from an applicant to a verdict. Pages, commands and the Python interface all take it."""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TypeVar

from contest_core.errors import InputError
from contest_core.evidence.corrections import Corrected, correct, with_values
from contest_core.evidence.multiplicity import Vote, vote
from contest_core.evidence.overruling import Measured
from contest_core.explainers.anchors import with_alibi
from contest_core.explainers.counterfactual import rooms_within
from contest_core.explainers.subject import Subject
from contest_core.intervals import Share
from contest_core.models import Decision, DecisionModel
from contest_core.rules import Rule
from contest_core.rules.reason import meets
from contest_core.schema import Applicant, Array, Schema
from contest_core.services.alternatives import Alternatives
from contest_core.services.deployment import Deployment
from contest_core.services.explanations import Explanations
from contest_core.services.peers import Peers, peers_of
from contest_core.services.request import Claims, Options
from contest_core.services.settings import Settings
from contest_core.verdict import Finding, Verdict, grounds, phrases
from contest_core.verdict.conflicts import conflict_finding
from contest_core.verdict.ladder import strongest_first

T = TypeVar("T")
log = logging.getLogger(__name__)
#: A finding with the way to count the peers who share it, or a note on something that raises no level.
_Result = tuple[Finding, Callable[[Peers], Share] | None] | str


def log_failure(what: str, error: Exception) -> None:
    """Log the kind of error only, since its text may hold a person's data."""
    log.error("%s failed with %s", what, type(error).__name__)


def spared(what: str, work: Callable[[], T]) -> T | None:
    """The result, or None if the work breaks."""
    try:
        return work()
    except Exception as error:
        log_failure(what, error)
        return None


@dataclass(eq=False)
class Inquiry:
    deployment: Deployment
    settings: Settings
    applicant: Applicant
    claims: Claims
    options: Options
    #: The schema whose labels the sentences use, if not the data set's own.
    labels: Schema | None = None
    #: Whether the lender approved. None says that no real decision is at stake, only what the model would do.
    recorded: bool | None = field(kw_only=True)

    def __post_init__(self) -> None:
        if missing := [name for name in self.deployment.fields if name not in self.applicant.values]:
            raise InputError(*(f"{name}: this model needs a value." for name in missing))
        if self.options.anchors == "alibi":
            with_alibi.require()
        rooms_within(self.subject, self.options.limits)  # refuses contradictory limits

    @property
    def schema(self) -> Schema:
        return self.labels or self.deployment.schema

    @cached_property
    def subject(self) -> Subject:
        model = DecisionModel(self.deployment.model, self.options.threshold)
        return Subject(model, self.deployment.space, self.schema.encode(self.applicant.values))

    @property
    def decision(self) -> Decision:
        return self.subject.decision

    @cached_property
    def memorised(self) -> bool:
        return self.deployment.memorised(self.subject.point)

    @property
    def unseen(self) -> list[str]:
        """The model's fields whose value here is unlike any in training."""
        space, point = self.subject.space, self.subject.point
        return [self.schema.names[column] for column in self.subject.columns if space.is_unseen(column, point[column])]

    @cached_property
    def explanations(self) -> Explanations:
        """Whatever is found about a real decision can reach its applicant, who must learn nothing of anyone else."""
        return Explanations(self.subject, self.options, discreet=self.recorded is not None)

    @cached_property
    def alternatives(self) -> Alternatives:
        return Alternatives(self.subject, self.deployment, self.claims.rules, self.options)

    @cached_property
    def corrected(self) -> Corrected:
        return correct(self.subject, self.claims.corrections)

    @property
    def _claimed(self) -> Array:
        return with_values(self.schema, self.subject.point, self.claims.corrections)

    @cached_property
    def vote(self) -> Vote:
        """Theorem 4 assumes true data, so verified corrections replace the record."""
        point = self._claimed if self.claims.proven else self.subject.point
        return vote(self.deployment.rivals, point, self.decision, self.deployment.stand_ins)

    @cached_property
    def measured(self) -> Measured | None:
        if not self.claims.evidence:
            return None
        return self.deployment.witnesses.measure(self._claimed, self.claims.evidence, self.decision)

    @property
    def mismatch(self) -> bool:
        return self.recorded not in (None, self.decision.approved)

    @property
    def close_call(self) -> str:
        return "" if self.memorised else grounds.close_call(self.vote, self.settings.dissent)

    @cached_property
    def verdict(self) -> Verdict:
        return self.judge()

    def judge(self, *, count_peers: bool = True) -> Verdict:
        """Test every claim. A check that breaks is named in the verdict, and the others still count."""
        findings, notes, missing = [], [], []
        for name, test in self._tests():
            try:
                for result in test():
                    if isinstance(result, str):
                        notes.append(result)
                    else:
                        findings.append(self._with_peers(*result) if count_peers else result[0])
            except Exception as error:
                log_failure(name, error)
                missing.append(name)
        return Verdict(
            approved=self.decision.approved,
            mismatch=self.mismatch,
            findings=strongest_first(findings),
            close_call="" if phrases.GROUNDS["multiplicity"] in missing else self.close_call,
            notes=tuple(notes),
            missing=tuple(dict.fromkeys(missing)),
        )

    def _with_peers(self, finding: Finding, count: Callable[[Peers], Share] | None) -> Finding:
        peers = peers_of(self.deployment, self.options, self.decision.approved)
        return finding.model_copy(update={"shared_by": count(peers) if count else None})

    def rule_finding(self, rule: Rule) -> Finding | None:
        return self._first(self._rule(rule))

    def vote_finding(self) -> Finding | None:
        return self._first(self._multiplicity())

    def evidence_finding(self) -> Finding | None:
        return self._first(self._evidence())

    def _first(self, results: Iterator[_Result]) -> Finding | None:
        return next((self._with_peers(*result) for result in results if not isinstance(result, str)), None)

    def _tests(self) -> Iterator[tuple[str, Callable[[], Iterator[_Result]]]]:
        yield phrases.GROUNDS["overruling"], self._evidence
        yield phrases.GROUNDS["correction"], self._corrections
        yield phrases.GROUNDS["multiplicity"], self._multiplicity
        yield phrases.GROUNDS["reason"], self._policy
        for rule in self.claims.rules:
            yield phrases.GROUNDS[rule.kind], partial(self._rule, rule)

    def _rule(self, rule: Rule) -> Iterator[_Result]:
        if check := self.explanations.conflict(rule):
            yield conflict_finding(self.schema, self.subject, check), lambda peers: peers.conflict(rule)

    def _policy(self) -> Iterator[_Result]:
        point = with_values(self.schema, self._claimed, self.claims.evidence)
        claimed = Subject(self.subject.model, self.subject.space, point)
        for rule in (rule.checked(self.schema) for rule in self.settings.adopted_rules):
            if rule.approves != self.decision.approved and meets(claimed, rule):
                yield grounds.policy_finding(self.schema, rule, self.claims.proven), partial(Peers.meeting, rule=rule)

    def _multiplicity(self) -> Iterator[_Result]:
        if self.memorised:
            yield f"{grounds.vote_in_words(self.vote)} {phrases.MEMORISED}"
        elif finding := grounds.multiplicity_finding(self.vote, self.settings.dissent):
            yield finding, lambda peers: peers.outvoted(self.settings.dissent.overturn)
        elif not self.close_call:
            yield f"{grounds.vote_in_words(self.vote)} That is no ground against this decision."

    def _corrections(self) -> Iterator[_Result]:
        if finding := grounds.correction_finding(self.schema, self.corrected, self.claims.proven):
            yield finding, lambda peers: peers.flipped_by(self.claims.corrections)
        elif self.corrected.corrections:
            yield grounds.correction_note(self.corrected)

    def _evidence(self) -> Iterator[_Result]:
        if self.measured and self.memorised:
            yield f"{grounds.measured_in_words(self.schema, self.measured)} It counts for nothing on a training row."
        elif self.measured and (finding := grounds.measured_finding(self.schema, self.measured, self.claims.proven)):
            if self.deployment.spec.rivals != "process":
                finding = finding.model_copy(update={"assumption": f"{finding.assumption} {phrases.RETRAINED}"})
            yield finding, lambda peers: peers.overruled_by(self.claims.evidence)
        elif self.measured:
            yield grounds.measured_note(self.schema, self.measured)
        # Other evidence adds to the true record, so it is weighed against the corrected score.
        basis, ratio = self.judged_basis, self.claims.judged_ratio
        if ratio is not None and (finding := grounds.judged_finding(basis, ratio)):
            yield finding, None
        elif self.claims.other_evidence:
            yield (
                f"Your other evidence counts only once an officer has weighed it. {grounds.break_even_in_words(basis)}"
            )

    @property
    def judged_basis(self) -> Decision:
        """The score that other evidence has to move."""
        return self.decision if self.corrected.flips else self.corrected.after
