"""The one account of a decision. Pages, papers, reports and routes show it, and decide nothing themselves."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import assert_never, get_args

from contest_core.cases.disclosure import EVERYTHING, Disclosure
from contest_core.cases.history import History, Standing
from contest_core.explainers.reasons import Reason
from contest_core.failures import try_or_none
from contest_core.inquiry import rulings
from contest_core.inquiry.background import Background, background
from contest_core.inquiry.statuses import (
    AdviceStatus,
    Counsel,
    GroundStatus,
    Overturning,
    TestedGround,
    TestedRule,
)
from contest_core.judging.evidence.enough import Enough, enough
from contest_core.judging.evidence.multiplicity import Vote
from contest_core.judging.grounds import Claim, Claims, correction, multiplicity, overruling
from contest_core.judging.grounds.claim import NumberedRule
from contest_core.judging.grounds.inquiry import Inquiry, Void
from contest_core.judging.grounds.judging import findings_of, judge, rule_finding, rule_test
from contest_core.judging.rules import Rule, RuleResult
from contest_core.judging.verdict import Finding, Verdict, guidance, phrases
from contest_core.judging.verdict.guidance import Answer
from contest_core.judging.verdict.ladder import strongest_first
from contest_core.models import Decider, Decision, Outcome
from contest_core.schema import Value
from contest_core.wording import Text

OVERTURNING: tuple[Overturning, ...] = get_args(Overturning)


def _resting_on(name: Overturning, finding: Finding) -> TestedGround:
    if finding.falls:
        return TestedGround(name, GroundStatus.FALLS, finding)
    return TestedGround(name, GroundStatus.IF_PROVEN if finding.conditional else GroundStatus.FOUND, finding)


@dataclass(frozen=True, eq=False)
class Account:
    """Each part is worked out when it is first read, and then kept."""

    #: The record with the claims that count: none that an officer has rejected.
    inquiry: Inquiry
    history: History = field(default_factory=History)
    rejected: tuple[Claim, ...] = ()
    #: What its reader may be shown. Only an applicant's account has anything off.
    disclosure: Disclosure = EVERYTHING
    _grounds: dict[Overturning, TestedGround] = field(default_factory=dict, init=False)

    @staticmethod
    def of(inquiry: Inquiry, history: History, disclosure: Disclosure = EVERYTHING) -> "Account":
        """The account of a decision that may have been disputed. What an officer has answered counts as answered."""
        heard, rejected = rulings.applied(inquiry, history)
        return Account(heard, history, rejected, disclosure)

    @property
    def decision(self) -> Decision:
        """The model's, with its policy."""
        return self.inquiry.decision

    @property
    def outcome(self) -> Outcome:
        """The lender's, as it was first made. `standing` says what has become of it."""
        return self.inquiry.outcome

    @property
    def decider(self) -> Decider:
        return self.inquiry.decider

    @property
    def standing(self) -> Standing:
        return self.history.standing

    @property
    def may_dispute(self) -> bool:
        return self.outcome is Outcome.REFUSED and self.history.may_dispute

    def has_filed(self, name: str, value: Value) -> bool:
        """Whether this correction is in the case and not rejected. Then it counts, whatever becomes of the draft."""
        filed = self.history.current.ruled.of("correction") if self.history.current else ()
        return any((claim.field, claim.value) == (name, value) and claim.standing != "rejected" for claim in filed)

    @cached_property
    def reasons(self) -> tuple[Reason, ...]:
        """The model's main reasons, the strongest first. Where the decider is the lender, they are not its reasons."""
        return self.inquiry.main_reasons

    @cached_property
    def rules(self) -> tuple[TestedRule, ...]:
        return tuple(map(self.tested, self.inquiry.rules_to_test))

    def tested(self, listed: NumberedRule) -> TestedRule:
        """A test that breaks leaves its rule unsettled."""
        found = try_or_none(listed.rule.kind, lambda: self._result_of(listed.rule))
        return TestedRule(*listed, *(found or (RuleResult.UNSETTLED, Text("explanations.test-failed"), None)))

    def _result_of(self, rule: Rule) -> tuple[RuleResult, str, Finding | None]:
        inquiry = self.inquiry
        if finding := rule_finding(inquiry, rule):
            return RuleResult.CONFLICT, finding.summary, finding
        unbroken = rule_test(rule).unbroken(inquiry.schema, inquiry.explanations, rule, self.outcome)
        return unbroken.result, unbroken.why, None

    @property
    def broken_rules(self) -> list[Rule]:
        """Those of `rules` that are in conflict, without the work of settling the others."""
        return [rule for rule in self.inquiry.claims.rules if rule_finding(self.inquiry, rule)]

    @cached_property
    def verdict(self) -> Verdict:
        """Without the counts among peers, which are slow and change no level, unless they are known already."""
        if "full_verdict" in vars(self):
            return self.full_verdict
        return self._with_accepted(judge(self.inquiry, in_full=False))

    @cached_property
    def full_verdict(self) -> Verdict:
        return self._with_accepted(judge(self.inquiry))

    def _with_accepted(self, verdict: Verdict) -> Verdict:
        return verdict.model_copy(update={"findings": strongest_first(self._unconditional(verdict.findings))})

    def _unconditional(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """While some claims are still open, a finding that the accepted ones give alone is no longer conditional."""
        for finding in findings:
            firm = []
            if finding.conditional and self._as_accepted:
                firm = findings_of(self._as_accepted, finding.ground)
            if firm:
                yield firm[0].model_copy(update={"falls": finding.falls})
            else:
                yield finding

    @cached_property
    def _as_accepted(self) -> Inquiry | None:
        accepted = Claims(claim for claim in self.inquiry.claims if claim.standing == "accepted" and not claim.rule)
        return replace(self.inquiry, claims=accepted, proven=True) if accepted else None

    @cached_property
    def lacking(self) -> tuple[str, str] | None:
        """That a blank is a main reason for a refusal that still stands, and the values that would help."""
        found = None if self.standing is Standing.OVERTURNED else correction.lacking(self.inquiry)
        if found and not self.disclosure.counterfactuals:
            return found[0], ""
        return found

    @property
    def training_row(self) -> bool:
        return self.inquiry.memorised

    @cached_property
    def vote_void(self) -> Void | None:
        return self.inquiry.void("rivals")

    @cached_property
    def vote(self) -> Vote:
        """On the lender's record."""
        inquiry = self.inquiry
        return inquiry.others.vote(inquiry.subject.point, self.decision) if inquiry.proven else inquiry.vote

    @property
    def vote_is_needless(self) -> bool:
        """An accepted correction reverses the decision by itself. The model was not unlucky: its data were wrong."""
        return self.inquiry.proven and self.inquiry.if_true.corrected.flips

    @property
    def votes_needed(self) -> int | None:
        """How many rivals must decide otherwise for a ground. None where even all of them would not do."""
        return multiplicity.votes_needed(self.vote.approval.trials, self.inquiry.settings.dissent)

    @cached_property
    def backgrounds(self) -> dict[str, Background]:
        """For each main reason."""
        return {reason.field: background(self.inquiry, reason) for reason in self.reasons}

    @cached_property
    def enough(self) -> dict[str, list[Enough]]:
        """With the corrections made, the values of each entry that would alone get the loan."""
        subject = self.inquiry.if_true.subject
        if subject.decision.approved or self.standing is Standing.OVERTURNED or not self.disclosure.counterfactuals:
            return {}
        return enough(subject)

    @property
    def against_own_policy(self) -> list[Finding]:
        """The lender's adopted rules that the decision breaks. Each can overturn it, as the three grounds can."""
        return [finding for finding in self.verdict.strong_findings if finding.ground not in OVERTURNING]

    @property
    def grounds(self) -> dict[Overturning, TestedGround]:
        return {name: self.ground(name) for name in OVERTURNING}

    def ground(self, name: Overturning) -> TestedGround:
        """Only its own test is run, so a correction need not wait for the rivals to be trained."""
        if name not in self._grounds:
            judged = try_or_none(name, lambda: self._judged(name))
            self._grounds[name] = judged or TestedGround(name, GroundStatus.UNCHECKED)
        return self._grounds[name]

    @property
    def measured_ground(self) -> TestedGround:
        """New evidence, without what an officer has judged of the person's own words."""
        ground = self.ground("overruling")
        if not ground.finding or overruling.is_measured(ground.finding):
            return ground
        if finding := next(filter(overruling.is_measured, findings_of(self.inquiry, "overruling")), None):
            return _resting_on("overruling", finding)
        void = self.inquiry.void("retrained")
        return TestedGround("overruling", GroundStatus.VOID if void else GroundStatus.NOT_FOUND, void=void)

    def _judged(self, name: Overturning) -> TestedGround:
        if found := strongest_first(self._unconditional(findings_of(self.inquiry, name))):
            return _resting_on(name, found[0])
        match name:
            case "correction":
                return TestedGround(name, self._without_correction())
            case "overruling":
                return self._without_evidence()
            case "multiplicity":
                return self._without_vote()
            case _:
                assert_never(name)

    def _without_correction(self) -> GroundStatus:
        if not self.inquiry.if_true.corrected.corrections:
            return self._nothing_given("correction")
        return GroundStatus.FOR_OFFICER if self.decider is Decider.LENDER else GroundStatus.NOT_FOUND

    def _without_evidence(self) -> TestedGround:
        claims = self.inquiry.claims
        if not (claims.evidence or claims.other_evidence):
            return TestedGround("overruling", self._nothing_given("evidence", "other_evidence"))
        void = self.inquiry.void("retrained") if claims.evidence else self._why_judgement_is_void()
        if any(claim.standing == "claimed" for claim in claims.of("other_evidence")):
            return TestedGround("overruling", GroundStatus.FOR_OFFICER, void=void)
        if void:
            return TestedGround("overruling", GroundStatus.VOID, void=void)
        may_be_part_accepted = len(claims.corrections) > 1 and not self.inquiry.proven
        if claims.evidence and overruling.is_needless(self.inquiry) and may_be_part_accepted:  # and then it may count
            return TestedGround("overruling", GroundStatus.FOR_OFFICER)
        return TestedGround("overruling", GroundStatus.NOT_FOUND)

    def _why_judgement_is_void(self) -> Void | None:
        """An officer's ratio is set against the score, so it counts only where the score decides."""
        if self.inquiry.if_true.corrected.after.rules:
            return Void.RULED
        return Void.MISMATCH if self.decider is Decider.LENDER else None

    def _without_vote(self) -> TestedGround:
        if self.vote_void:
            return TestedGround("multiplicity", GroundStatus.VOID, void=self.vote_void)
        if multiplicity.close_call(self.inquiry):
            return TestedGround("multiplicity", GroundStatus.CLOSE_CALL)
        return TestedGround("multiplicity", GroundStatus.NOT_FOUND)

    def _nothing_given(self, *kinds: str) -> GroundStatus:
        rejected = any(claim.kind in kinds for claim in self.rejected)
        return GroundStatus.REJECTED if rejected else GroundStatus.NOT_CLAIMED

    @cached_property
    def advice_status(self) -> AdviceStatus:
        """It needs no rivals."""
        if self.decision.approved:
            return AdviceStatus.NOT_NEEDED
        alternatives = self.inquiry.alternatives
        if alternatives.feasible.found:
            return AdviceStatus.FOUND
        with_any_number = alternatives.recourse()
        match with_any_number:
            case "none_exists":
                return AdviceStatus.NONE_EXISTS
            case "unconfirmed":
                return AdviceStatus.UNCONFIRMED
            case "blank":
                return AdviceStatus.IF_FILLED
            case "found" if alternatives.feasible.outcome == "none_exists":
                return AdviceStatus.WITH_MORE_CHANGES
            case "found" | "stopped":
                return AdviceStatus.UNSETTLED
            case _:
                assert_never(with_any_number)

    @cached_property
    def advice(self) -> Counsel:
        if self.advice_status is not AdviceStatus.FOUND:
            return Counsel(self.advice_status)
        return Counsel(self.advice_status, tuple(self.inquiry.alternatives.ways))

    @property
    def answer(self) -> Answer:
        """Whether there are grounds to overturn the decision; or, once a case has been answered, that answer."""
        standing = self.standing
        match standing:
            case Standing.UNDISPUTED | Standing.DISPUTED:
                return guidance.answer(self.verdict.model_copy(update={"lacking": self.lacking}))
            case Standing.UPHELD:
                return Answer("no", Text("cases.outcome.upheld"), self._answered_in())
            case Standing.OVERTURNED:
                return Answer("yes", Text("cases.outcome.overturned"), self._answered_in())
            case _:
                assert_never(standing)

    def _answered_in(self) -> str:
        case = self.history.current
        return Text("dashboard.case-answered", reference=case.reference) if case else ""

    @property
    def next_steps(self) -> list[Text]:
        case = self.history.current
        standing = self.standing
        match standing:
            case Standing.OVERTURNED:
                return [Text("verdict.next.read-reply")]
            case Standing.DISPUTED if case and not self.may_dispute:
                steps = [Text("verdict.next.await-reply", reference=case.reference, due=case.round.due)]
                if case.status == "proof_requested":
                    steps.insert(0, Text("verdict.next.send-proof"))
                return steps
            case Standing.UPHELD if case and not self.may_dispute:
                read = Text("verdict.next.read-reply")
                if self.history.may_appeal(case):
                    read = phrases.sentences(read, Text("verdict.next.appeal"))
                return [read, Text("verdict.next.change")] if self.outcome is Outcome.REFUSED else [read]
            case Standing.UNDISPUTED | Standing.DISPUTED | Standing.UPHELD:
                return guidance.next_steps(self.verdict.model_copy(update={"lacking": self.lacking}))
            case _:
                assert_never(standing)
