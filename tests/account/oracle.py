"""What is true of a decision, by docs/method.md and brute force. Nothing here imports Contest."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from math import comb

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from tests.account.lenders import FIELDS, ID, POLICY, VALUES, Lender, Person, with_burden

#: How far a sampled Shapley value may lie from the exact one.
SAMPLING = 0.015
FINDINGS = ("found", "if_proven", "falls")


@dataclass(frozen=True)
class OneOf:
    """More than one only where the method samples, and may or may not meet a conflict."""

    values: frozenset

    def allows(self, said):
        return said in self.values


def one_of(*values):
    return OneOf(frozenset(values))


@dataclass(frozen=True)
class Ranking:
    #: Each field, with how much it did for the outcome.
    pushes: tuple[tuple[str, float], ...]
    room: int
    tolerance: float

    def allows(self, said):
        """Each reason is the strongest that is left, and the list ends only when it is full or none is left."""
        left = dict(self.pushes)
        for name in said:
            if name not in left or left[name] < max(0, *left.values()) - self.tolerance:
                return False
            del left[name]
        if len(said) < self.room:
            return max(left.values(), default=0) < 0.005 + self.tolerance
        return len(said) == self.room


NO_REASONS = Ranking((), 0, 0)


def decide(lender, table):
    scores = lender.model.score(table)
    fired = pd.DataFrame({name: with_burden(table).eval(when) & lender.policy for name, (when, _) in POLICY.items()})
    ruled = fired.any(axis=1).to_numpy()
    passes = lender.model.passes(scores)
    in_band = lender.policy & (scores >= lender.model.band)
    outcome = np.select([ruled, passes, in_band], ["refused", "approved", "referred"], "refused")
    rules = [tuple(fired.columns[row]) for row in fired.to_numpy()]
    return table.assign(score=scores, passes=passes, outcome=outcome, approved=passes & ~ruled, rules=rules)


def frame(*records):
    return pd.DataFrame(list(records), columns=FIELDS, dtype=float)


def shapley(model, record, training):
    coalitions = list(product([False, True], repeat=len(FIELDS)))
    own = frame(record).to_numpy()
    mixed = np.concatenate([np.where(chosen, own, training[FIELDS]) for chosen in coalitions])
    means = model.score(pd.DataFrame(mixed, columns=FIELDS)).reshape(len(coalitions), -1).mean(axis=1)
    worth = dict(zip(coalitions, means, strict=True))
    effects = dict.fromkeys(FIELDS, 0.0)
    for chosen, (at, name) in product(coalitions, enumerate(FIELDS)):
        if not chosen[at]:
            gain = worth[(*chosen[:at], True, *chosen[at + 1 :])] - worth[chosen]
            effects[name] += gain / (len(FIELDS) * comb(len(FIELDS) - 1, sum(chosen)))
    return effects


@dataclass(frozen=True, eq=False)
class Setting:
    """A lender, with what Contest chose for it by chance."""

    lender: Lender
    training: pd.DataFrame
    #: For each record of a table, how many rivals' scores pass.
    rivals_pass: Callable[[pd.DataFrame], np.ndarray]
    rivals: int
    rules: list[dict]

    @cached_property
    def unlike(self):
        """By approvals and by right decisions. No world here has rivals that differ in their AUC alone."""

        def beyond(gaps, allowed):
            return gaps.mean() > max(allowed, 1.96 * gaps.std() / np.sqrt(len(gaps)))

        test = self.lender.past.drop(self.training.index)
        own = decide(self.lender, test).passes.to_numpy(float)
        more = self.rivals_pass(test) / self.rivals - own
        allowed = 0.1 * min(own.mean(), 1 - own.mean())
        return beyond(more, allowed) or beyond(-more, allowed) or beyond(np.where(test.Repaid, -more, more), 0.02)


@dataclass(frozen=True, eq=False)
class Truth:
    setting: Setting
    person: Person

    def expected(self, fact):
        match fact.split():
            case ["reasons"]:
                return self.reasons
            case ["reasons", "given"]:
                return NO_REASONS if self.mismatch else self.reasons
            case ["reasons", "principal"]:
                return NO_REASONS if self.mismatch or self.own_reasons else self.reasons
            case ["rule", number]:
                return self.rule(self.setting.rules[int(number) - 1])
            case ["ground", name]:
                return one_of(self.grounds[name])
            case ["force", name] if self.approved and self.grounds[name] in FINDINGS:
                return one_of("for_approval" if self.model.outcome == "referred" else "against_approval")
            case ["finding" | "force", name]:
                return one_of(self.grounds[name] if self.grounds[name] in FINDINGS else None)
            case _:
                return one_of(getattr(self, fact))

    @property
    def lender(self):
        return self.setting.lender

    def _with(self, changes):
        return decide(self.lender, frame(self.person.record | changes)).iloc[0]

    @cached_property
    def model(self):
        return self._with({})

    @property
    def outcome(self):
        return self.person.recorded or self.model.outcome

    @property
    def approved(self):
        return self.outcome == "approved"

    @property
    def gets_notice(self):
        lacks_persons_reasons = self.model.outcome == "referred" and not self.own_reasons
        return self.outcome == "refused" and not lacks_persons_reasons and self.standing != "overturned"

    @property
    def mismatch(self):
        return self.model.outcome not in (self.outcome, "referred")

    @property
    def policy(self):
        return self.model.rules

    @property
    def own_reasons(self):
        return self.person.own_reasons

    @cached_property
    def reasons(self):
        model = self.lender.model
        training = self.setting.training
        if self.policy and self.model.passes:
            return NO_REASONS
        if self.lender.card:
            effects = model.points(frame(self.person.record)).iloc[0] - model.points(training).mean()
        else:
            effects = shapley(model, self.person.record, training)
        sign = 1 if self.model.approved else -1
        pushes = tuple((name, sign * float(effect)) for name, effect in effects.items())
        room = max(1, 4 - len(self.policy) - len(self.own_reasons))
        return Ranking(pushes, room, 0 if self.lender.card else SAMPLING)

    def rule(self, rule):
        return {"monotonicity": self._direction, "reason": self._reason, "continuity": self._twin}[rule["kind"]](rule)

    def _varied(self, names):
        """The person's record with every value of these fields, in ascending order."""
        grid = product(*(VALUES[name] for name in names))
        return decide(self.lender, frame(*(self.person.record | dict(zip(names, row, strict=True)) for row in grid)))

    def _direction(self, rule):
        name = rule["field"]
        own = self.person.record[name]
        if own is None:
            return one_of("unsettled")
        sign = 1 if rule["more"] == "never_hurts" else -1
        curve = self._varied([name])[::sign]  # by the rule, from the worst value to the best
        against = sign * (curve[name] - own) * (1 if self.model.approved else -1) > 0
        if (curve.approved[against] != self.model.approved).any():
            return one_of("conflict")
        near = curve[(curve[name] - own).abs() <= 0.5 * self.setting.training[name].std(ddof=0)]
        if (near.passes.cummax() & ~near.passes).any():
            return one_of("conflict")
        if not self.lender.card and (near.score.cummax() - near.score).max() >= 0.05:
            return one_of("conflict")
        if (curve.score.cummax() - curve.score).max() > 1e-9:
            return one_of("conflict", "unsettled")
        if self.lender.card:  # points add up, so the neighbours' curves are no worse
            return one_of("no_conflict") if near.score.nunique() > 1 else one_of("no_conflict", "unsettled")
        return one_of("conflict", "no_conflict", "unsettled")

    def _reason(self, rule):
        (condition,) = rule["conditions"]
        value = self.person.record[condition["field"]]
        meets = value is not None and condition.get("above", -np.inf) < value <= condition.get("at_most", np.inf)
        asked = "approved" if rule["decision"] == "approve" else "refused"
        decided = meets and self.outcome != "referred"
        if decided and self.outcome != asked:
            return one_of("conflict")
        by_anchor = ["conflict"] if (asked == "approved") != self.model.approved else []
        return one_of("no_conflict" if decided else "unsettled", *by_anchor)

    def _twin(self, rule):
        if self.policy and self.model.passes:
            return one_of("no_conflict")
        names = rule["fields"]
        others = self._varied(names)
        steps = (others[names] - frame(self.person.record)[names].iloc[0]) / self.setting.training[names].std(ddof=0)
        flips = ~others.passes if self.model.approved else others.approved
        return one_of(
            "conflict" if (flips & (np.hypot(*steps.T.to_numpy()) < rule["epsilon"])).any() else "no_conflict"
        )

    @property
    def standing(self):
        ends = []
        for case in self.person.cases:
            appeal_withdrawn = len(case.rounds) == 2 and case.rounds[1].end == "withdrawn"
            ends.append("upheld" if appeal_withdrawn else case.rounds[-1].end)
        for end, standing in [("overturned", "overturned"), ("open", "disputed"), ("upheld", "upheld")]:
            if end in ends:
                return standing
        return "undisputed"

    @property
    def overturned(self):
        return self.standing == "overturned"

    @property
    def reply(self):
        return self.standing if self.standing in ("upheld", "overturned") else None

    @property
    def answer(self):
        """What has become of the person's claims: claimed, accepted, rejected, or None if they are gone."""
        filed = [case for case in self.person.cases if case.own and case.rounds[0].end != "withdrawn"]
        if not filed:
            return None if self.overturned else "claimed"
        first, *appeal = filed[-1].rounds
        last = appeal[0] if appeal and appeal[0].end != "withdrawn" else first
        return last.answer or "claimed"

    @property
    def correction(self):
        """The one that counts."""
        return self.person.correction if self.answer in ("claimed", "accepted") else {}

    @cached_property
    def corrected(self):
        return self._with(self.correction)

    @property
    def void(self):
        verified = self.correction and self.answer == "accepted"
        if self.corrected.rules and (self.policy or verified):
            return "ruled"
        if self.person.id in set(self.setting.training[ID]):
            return "memorised"
        if self.mismatch:
            return "mismatch"
        return "unlike" if self.setting.unlike else None

    @cached_property
    def grounds(self):
        return {"correction": self._wrong_data(), "overruling": self._new_evidence(), "multiplicity": self._vote()}

    @property
    def rejections(self):
        return "rejected" in self.grounds.values()

    @property
    def rung(self):
        """The best that any ground comes to."""
        return next((status for status in FINDINGS if status in self.grounds.values()), None)

    def _wrong_data(self):
        if not self.correction:
            return "rejected" if self.person.correction and self.answer == "rejected" else "not_claimed"
        if self.mismatch:
            return "for_officer"
        into_band = (self.model.outcome, self.corrected.outcome) == ("refused", "referred")
        if not (into_band or self.corrected.approved != self.model.approved):
            return "not_found"
        return "found" if self.answer == "accepted" else "if_proven"

    def _new_evidence(self):
        if not (self.person.evidence and self.answer):
            return "not_claimed"
        return "for_officer" if self.answer == "claimed" else "rejected"

    def _dissent(self, decided):
        """The lower end of its interval, for a decided record."""
        rivals = self.setting.rivals
        approve = 0 if decided.rules else int(self.setting.rivals_pass(frame(decided[FIELDS].to_dict()))[0])
        return binomtest(rivals - approve if self.model.approved else approve, rivals).proportion_ci().low

    def _vote(self):
        if self.void:
            return "void"
        flips = self.corrected.approved != self.model.approved
        if self.answer == "accepted" and flips:
            return "not_found"
        if_corrected = self._dissent(self.corrected)
        dissent = if_corrected if self.answer == "accepted" else self._dissent(self.model)
        if dissent > 0.5:
            return "found" if if_corrected > 0.5 else "falls"
        if if_corrected > 0.5 and not flips:
            return "if_proven"
        return "close_call" if dissent >= 0.2 else "not_found"
