"""The reasons of a refusal as statements, each made once."""

from collections.abc import Iterable
from typing import NamedTuple

from contest_core.cases.notice import PrincipalReason
from contest_core.desk.decisions.journeys import inquiry_about
from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.explainers.reasons import Reason
from contest_core.explainers.sides import Side, side_of
from contest_core.inquiry.account import Account
from contest_core.judging.verdict.guidance import law_of
from contest_core.models import Decider
from contest_core.schema import Field, Schema
from contest_core.schema.fields import StatedReason, name_key
from contest_core.wording import Text, worded
from contest_core.workspace.folder import WorkspaceFolder


class _Scored(NamedTuple):
    reason: Reason
    field: Field
    side: Side | None
    #: The labels of the blank entries that it is, or is worked out from.
    lacking: list[str]

    @property
    def shown(self) -> str:
        return self.field.show(self.reason.value)

    @property
    def stated(self) -> StatedReason | None:
        """The lender's wording that fits best. One for any case is not stretched to a blank or a special code."""
        value = self.reason.value
        if value is None:
            fitting = ["blank", *(level.code for level in self.field.named if level.label == self.shown)]
        elif value in self.field.kept_codes:
            fitting = [level.code for level in self.field.special if float(level.code) == value]
        elif self.field.levels:
            fitting = [str(value), self.side or "", ""]
        else:
            fitting = [self.side or "", ""]
        by_case = {reason.when: reason for reason in self.field.reasons}
        return next((by_case[when] for when in fitting if when in by_case), None)

    @property
    def is_amount(self) -> bool:
        return self.side is not None and not self.field.levels

    @property
    def statement(self) -> tuple[str, str]:
        """Entries with the same one give one reason."""
        if stated := self.stated:
            return "the lender's", stated.code or stated.text
        if self.is_amount or (self.field.formula and not self.lacking):
            return "amount", self.field.name
        return "value", self.shown


def of(workspace: WorkspaceFolder, decided: Decided) -> list[PrincipalReason]:
    """The policy rules that fired, and then the lender's own reasons or else the entries that did most."""
    account = Account(inquiry_about(workspace, decided))
    own = [_own(account.inquiry.schema, text) for text in decided.particulars.reasons]
    if account.decider is Decider.LENDER:
        return _once(own)
    rules = [PrincipalReason(text=worded(rule.reason), rule=rule.name) for rule in account.decision.rules]
    # Where a person refuses after a referral, Regulation B asks for the score's reasons too.
    needs_both = account.decider is Decider.PERSON and law_of(workspace.settings.deadlines.country) == "us"
    if own and not needs_both:
        return _once([*rules, *own])
    return _once([*rules, *own, *_from_the_score(account)])


def _own(schema: Schema, text: str) -> PrincipalReason:
    """A code of the dictionary stands for its sentence."""
    for field in schema.fields:
        for stated in field.reasons:
            if stated.code.casefold() == text.casefold():
                return PrincipalReason(text=worded(stated.text), code=stated.code)
    return PrincipalReason(text=text)


def _once(reasons: Iterable[PrincipalReason]) -> list[PrincipalReason]:
    distinct: dict[str, PrincipalReason] = {}
    for reason in reasons:
        distinct.setdefault(name_key(reason.text), reason)
    return list(distinct.values())


def _from_the_score(account: Account) -> list[PrincipalReason]:
    inquiry = account.inquiry
    if account.decision.approved:
        return [_in_favour(inquiry.schema[reason.field], reason) for reason in account.reasons]
    groups: dict[tuple[str, str], list[_Scored]] = {}
    for reason in account.reasons:
        lacking = [inquiry.schema[name].label for name in inquiry.subject.blanks_behind(reason.field)]
        scored = _Scored(reason, inquiry.schema[reason.field], side_of(inquiry.subject, reason.field), lacking)
        groups.setdefault(scored.statement, []).append(scored)
    return list(map(_against, groups.values()))


def _in_favour(field: Field, reason: Reason) -> PrincipalReason:
    text = Text("notice.reason", label=field.label, value=field.show(reason.value))
    return PrincipalReason(text=text, field=field.name, value=reason.value, effect=reason.effect)


def _against(group: list[_Scored]) -> PrincipalReason:
    first = group[0]
    about = {
        "field": first.field.name,
        "value": first.reason.value,
        "fields": [scored.field.name for scored in group],
        "effect": sum(scored.reason.effect for scored in group),
    }
    if stated := first.stated:
        about["text"] = worded(stated.text)
        if stated.code:
            about["code"] = stated.code
    else:
        about["text"] = _sentence(group)
    return PrincipalReason.model_validate(about)


def _sentence(group: list[_Scored]) -> str:
    first = group[0]
    if first.side and first.is_amount:
        return Text(f"notice.too.{first.side}", label=first.field.label, value=first.shown)
    labels = [Text("notice.quoted", words=scored.field.label) for scored in group]
    is_labelled = any(level.label == first.shown for level in first.field.special)
    if first.reason.value is None and not is_labelled:
        if first.field.formula and not first.lacking:  # as after a division by 0
            return Text("notice.not-worked-out", labels=labels)
        lacking = dict.fromkeys(label for scored in group for label in scored.lacking or [scored.field.label])
        return Text("notice.no-information", labels=[Text("notice.quoted", words=label) for label in lacking])
    return Text("notice.counted-against", labels=labels, value=first.shown)
