"""What an applicant states and sets on their journey."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from contest_core.explainers.counterfactual import Limit
from contest_core.explainers.options import Options
from contest_core.inquiry.request import read_evidence, read_other_evidence
from contest_core.journey import rule_list
from contest_core.journey.draft import Personal
from contest_core.journey.journey import Journey
from contest_core.judging.grounds import Claim, claims_of
from contest_core.judging.rules import Rule, check_rules
from contest_core.schema import Value, parse_as, read_values


@dataclass(frozen=True, eq=False)
class Editing:
    journey: Journey

    def set_options(self, **changes: Any) -> None:
        self.journey.change(options=parse_as(Options, dict(self.journey.draft.options) | changes))

    def set_rules(self, rules: Sequence[Rule | Mapping[str, Any]]) -> None:
        """The rules that hold for every applicant. A repeat is kept, since an edit may pass through one.

        A new rule takes the place of an objection on the same entry, and a rule that goes takes its adoption along.
        """
        objections = self._own.objections
        old = self.journey.draft.rules
        new = check_rules(rules, self.journey.schema)
        changed = set(old) ^ set(new)
        added = changed - set(old)
        kept = [o for o in objections if o not in changed and not any(rule_list.replaces(rule, o) for rule in added)]
        self._set_both(new, kept)

    def replace_rules(self, rules: Sequence[Rule]) -> None:
        """The whole list, as from a file. A starter rule that this applicant has adopted stays theirs."""
        new = check_rules(rules, self.journey.schema)
        self._set_both(new, [rule for rule in self._own.objections if rule in new])

    def reset_rules(self) -> None:
        self.journey.catch_up()
        self._set_both(self.journey.deployment.starter_rules, [])

    def object_to(self, rule: Rule) -> None:
        """State a rule about this applicant's decision, or adopt a starter rule."""
        objections = check_rules(rule_list.adding(self._own.objections, rule), self.journey.schema)
        self._set_both(self.journey.draft.rules, objections)

    def take_back(self, rule: Rule) -> None:
        """A starter rule stays in the list, as nobody's claim."""
        objections = [other for other in self._own.objections if other != rule]
        starters = self.journey.deployment.starter_rules
        self._set_both([other for other in self.journey.draft.rules if other != rule or other in starters], objections)

    def _set_both(self, general: Sequence[Rule], objections: Sequence[Rule]) -> None:
        check_rules([claim.rule for claim in rule_list.merged(general, objections)], self.journey.schema)
        draft = self.journey.draft
        own = draft.personal.model_copy(update={"objections": tuple(objections)})
        people = draft.people if own == draft.personal else draft.people | {str(draft.who): own}
        self.journey.change(rules=general, people=people)

    def state(self, *claims: Claim) -> None:
        self._change(claims=self._own.claims.putting(*claims))

    def correct(self, name: str, text: object) -> None:
        new = self._read(name, text)
        inquiry = self.journey.to_file
        claims_of((), new, inquiry.claims.evidence if inquiry else {}).require_one_value_each(self.journey.schema)
        claims = self._own.claims.putting(*claims_of(corrections=new))
        disputed = {*self._own.disputed, *new}
        self._change(claims=claims, disputed=sorted(disputed), what_ifs=self._tried_without(new))

    def try_out(self, name: str, text: object) -> None:
        """A what-if. It takes the place of a correction to the same entry."""
        new = self._read(name, text)
        self._change(**self._reverted(new) | {"what_ifs": self._own.what_ifs | new})

    def revert(self, *names: str) -> None:
        self._change(**self._reverted(names))

    def offer(self, name: str, text: object) -> None:
        """Offer a value as measured evidence, or take it back with an empty one."""
        new = read_evidence(self.journey.deployment, {name: text}) if text else {}
        claims_of((), self._own.claims.corrections, new).require_one_value_each(self.journey.schema)
        self._change(claims=self._own.claims.without("evidence", [name]).putting(*claims_of(evidence=new)))

    def describe_evidence(self, text: str) -> None:
        new = claims_of(other_evidence=read_other_evidence([text] if text.strip() else []))
        self._change(claims=self._own.claims.without("other_evidence").putting(*new))

    def write(self, part: Literal["name", "contact", "statement"], text: str) -> None:
        self._change(**{part: text})

    def limit(self, name: str, **changes: Any) -> None:
        limit = parse_as(Limit, dict(self._own.limits.get(name, Limit())) | changes, name)
        self._change(limits=self._own.limits | {name: limit})

    def lock(self, names: Sequence[str]) -> None:
        ranged = {name: limit for name, limit in self._own.limits.items() if not limit.locked}
        self._change(limits=ranged | {name: Limit(locked=True) for name in names})

    def _read(self, name: str, text: object) -> dict[str, Value]:
        new = read_values(self.journey.schema, {name: text})
        own = self._own
        if 0 in new.values() and (inquiry := self.journey.to_file):
            inquiry.require_computable({**own.claims.corrections, **own.what_ifs, **new})
        return new

    def _tried_without(self, names: Collection[str]) -> dict[str, Value]:
        return {name: value for name, value in self._own.what_ifs.items() if name not in names}

    def _reverted(self, names: Collection[str]) -> dict[str, object]:
        claims = self._own.claims.without("correction", names)
        disputed = [n for n in self._own.disputed if n not in names]
        return {"claims": claims, "disputed": disputed, "what_ifs": self._tried_without(names)}

    @property
    def _own(self) -> Personal:
        self.journey.catch_up()
        return self.journey.personal

    def _change(self, **changes: Any) -> None:
        own = parse_as(Personal, dict(self._own) | changes)
        draft = self.journey.draft
        self.journey.change(people=draft.people | {str(draft.who): own})
