"""A visitor's draft, kept in step with its file and its inquiry. Each change is saved or refused whole."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pydantic

from contest_core.cases.disclosure import Disclosure
from contest_core.cases.history import History
from contest_core.errors import DeniedError, InputError
from contest_core.explainers.anchors import with_alibi
from contest_core.explainers.options import Options
from contest_core.inquiry.account import Account
from contest_core.inquiry.board import Board
from contest_core.journey import rule_list
from contest_core.journey.attachments import Tray
from contest_core.journey.draft import ENTERED, Draft, Personal
from contest_core.judging.evidence.enough import Enough
from contest_core.judging.grounds import Claim, Claims, claims_of
from contest_core.judging.grounds.claim import NumberedRule
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.schema import STORING, Applicant, Schema, Value, parse_as
from contest_core.store.chain import digest
from contest_core.store.drafts import DraftFile, remove_expired
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder


@dataclass(frozen=True)
class Given:
    """A decision that the lender made. Its applicant cannot choose another record, model or threshold."""

    applicant: Applicant
    model: str
    threshold: float
    #: Whether the lender approved. None while a referral waits for a person.
    recorded: bool | None
    name: str
    #: What else the lender's files say, each with its title.
    particulars: Sequence[tuple[str, str]] = ()
    #: Counts a what-if query, and gives the number left, or None past the limit. Without it there is no limit.
    ask: Callable[[str], int | None] | None = None
    own_reasons: tuple[str, ...] = ()


def _fixed(draft: Draft) -> tuple[object, ...]:
    return draft.who, draft.entered, draft.model, draft.options.threshold, draft.options.neighbourhood


def _query(inquiry: Inquiry, what_ifs: Mapping[str, Value] | None = None) -> str:
    """All that can change what the model is asked. A value is one question, as a correction or as a what-if."""
    claims = inquiry.claims.without("other_evidence")
    edits = claims_of(corrections={**claims.corrections, **(what_ifs or {})})
    asked = sorted(claim.model_dump_json() for claim in (*edits, *claims.without("correction", claims.corrections)))
    return digest("".join([*asked, inquiry.options.model_dump_json()]))


class Journey:
    def __init__(
        self, workspace: WorkspaceFolder, visitor: str, drafts: Path | None = None, given: Given | None = None
    ) -> None:
        self.workspace = workspace
        self.given = given
        #: Known once a limited what-if query has been asked.
        self.queries_left: int | None = None
        #: How often another tab has changed what a dispute would hold.
        self.changes_elsewhere = 0
        self._file = DraftFile(drafts or workspace.drafts, visitor)
        remove_expired(self._file.folder)
        self._saved: bytes | None = None
        self._board: Board | None = None
        self._account: tuple[Inquiry, Account] | None = None
        #: The draft before and after each change that can be undone.
        self._steps: list[tuple[Draft, Draft]] = []
        self._adopt(self.blank())
        #: The record without claims, which is shown past the limit on queries.
        self._plain = self.to_file
        self._basis = self._read_from()
        self._answered: set[str] = set()
        if self._plain:
            self._answered.add(_query(self._plain))
        self.refresh()

    @property
    def inquiry(self) -> Inquiry | None:
        """What the pages show. Past the limit on queries, it lacks claims that `to_file` has."""
        return self.to_file if self._may_ask(self.to_file) else self._plain

    @property
    def disclosure(self) -> Disclosure:
        return self.workspace.settings.disclosure

    @property
    def rules(self) -> list[NumberedRule]:
        """As they are listed, saved, tested and filed."""
        merged = Claims(rule_list.merged(self.draft.rules, self.personal.objections))
        return merged.numbered_rules(self.deployment.starter_rules)

    def account(self, history: History) -> Account | None:
        """`history` is that of the decision on the record, which only a desk knows."""
        if (inquiry := self.inquiry) is None:
            return None
        if not (self._account and self._account[0] is inquiry and self._account[1].history == history):
            self._account = inquiry, Account.of(inquiry, history, self.disclosure)
        return self._account[1]

    def board(self, history: History) -> Board | None:
        if (account := self.account(history)) is None:
            return None
        scored = self.inquiry is self.to_file and self._may_ask(self.to_file, tried=True)
        what_ifs = self.personal.what_ifs if scored else {}
        if not (self._board and self._board.account is account and self._board.what_ifs == what_ifs):
            self._board = Board(account, what_ifs, self._board)
        return self._board

    def _may_ask(self, inquiry: Inquiry | None, *, tried: bool = False) -> bool:
        if not (self.given and self.given.ask and inquiry):
            return True
        return self._count(_query(inquiry, self.personal.what_ifs if tried else None))

    def enough(self, account: Account) -> Mapping[str, Sequence[Enough]]:
        """The values that would alone get the loan. They answer many what-ifs at once, and count as one."""
        if not account.enough:
            return {}
        corrections = sorted(map(repr, account.inquiry.claims.corrections.items()))
        return account.enough if self._count(digest(f"enough {corrections}")) else {}

    def _count(self, query: str) -> bool:
        """Whether the query is within the limit."""
        if self.given and self.given.ask and query not in self._answered:
            left = self.given.ask(query)
            self.queries_left = left or 0
            if left is None:
                return False
            self._answered.add(query)
        return True

    def undoably(self, change: Callable[..., object], *arguments: object) -> None:
        self.catch_up()
        before = self.draft
        steps = self._steps if self.can_undo else []
        change(*arguments)
        if self.draft != before:
            steps = [*steps, (before, self.draft)]
        self._steps = steps

    @property
    def can_undo(self) -> bool:
        """Not after a change of another kind, which undoing would lose."""
        return bool(self._steps) and self._steps[-1][1] == self.draft

    def undo(self) -> None:
        self.refresh()
        if self.can_undo:
            self.change(**dict(self._steps.pop()[0]))

    @property
    def deployment(self) -> Deployment:
        return self.workspace.deployment(self.draft.model)

    @property
    def personal(self) -> Personal:
        return self.draft.personal

    def purpose(self, who: int | str | None) -> str:
        """The name of the tray that holds the documents for this applicant's dispute."""
        return f"dispute {self.deployment.dataset.about.structure} {who}"

    def tray(self, who: int | str | None) -> Tray:
        return Tray(self._file, self.purpose(who))

    def refresh(self) -> None:
        """Take up what was saved, perhaps from another tab, and any new settings, wording or model."""
        if self._basis != (basis := self._read_from()):
            self._basis = basis
            self._saved = b""
        saved = self._file.read()
        if saved != self._saved:
            self._saved = saved
            before = self._to_send
            try:
                draft = self._with_own_applicant(Draft.model_validate_json(saved)) if saved else self.blank()
                self._adopt(self._usable(draft))
            except (InputError, pydantic.ValidationError):  # it was made for another data set
                self._adopt(self.blank())
            self.changes_elsewhere += self._to_send != before

    @property
    def _to_send(self) -> tuple[object, ...]:
        own = self.personal
        return list(own.claims), self.rules, own.name, own.contact, own.statement

    def _with_own_applicant(self, saved: Draft) -> Draft:
        """Another tab may have gone on to another applicant or model. This one stays with those on its screen."""
        mine = self.draft
        if mine.who is None or (mine.who, mine.model) == (saved.who, saved.model):
            return saved
        if mine.model == saved.model:
            return saved.model_copy(update={"who": mine.who})
        return mine.model_copy(update={"people": mine.people | saved.people})

    def catch_up(self) -> None:
        """Before a change, take up what another tab saved."""
        if self._file.read() is not None:
            self.refresh()

    def change(self, **changes: Any) -> None:
        if self.given and _fixed(self.draft.model_copy(update=changes)) != _fixed(self.draft):
            raise DeniedError(Text("inquiry.own-only"))
        if self._saved and self._file.read() is None:  # it was erased, and a tab left open must not bring it back
            self.refresh()
            return
        self._adopt(parse_as(Draft, dict(self.draft) | changes))
        content = self.draft.model_dump_json(context=STORING)
        self._file.write(content)
        self._saved = content.encode()

    def forget(self) -> None:
        self._file.delete()
        self.refresh()

    def blank(self, model: str | None = None) -> Draft:
        given = self.given
        neighbourhood = self.workspace.settings.neighbourhood
        deployment = self.workspace.deployment(given.model if given else model)
        draft = Draft(
            model=deployment.name,
            table=deployment.schema.table,
            options=Options(threshold=(given or deployment.spec).threshold, neighbourhood=neighbourhood),
            rules=deployment.starter_rules,
        )
        if given:
            return draft.model_copy(update={"who": ENTERED, "people": {ENTERED: Personal(name=given.name)}})
        return draft

    def _read_from(self) -> tuple[object, ...]:
        return self.workspace.settings, self.workspace.deployment(), self.workspace.descriptions

    def _usable(self, draft: Draft) -> Draft:
        """A saved choice gives way where its data set is no longer in use, or alibi no longer installed."""
        if not self.given and draft.model not in self.workspace.model_names:
            return self.blank()
        if draft.options.anchors == "builtin" or with_alibi.is_installed():
            return draft
        return draft.model_copy(update={"options": draft.options.model_copy(update={"anchors": "builtin"})})

    def _adopt(self, draft: Draft) -> None:
        deployment = self.workspace.deployment(draft.model)
        schema = deployment.schema.labelled(draft.table)
        inquiry = None if draft.who is None else self._inquiry(draft, deployment, schema)
        self.draft = draft
        self.schema = schema
        self.to_file = inquiry

    def _inquiry(self, draft: Draft, deployment: Deployment, schema: Schema) -> Inquiry:
        def applies(claim: Claim) -> bool:  # another model may have taken this evidence
            return claim.kind != "evidence" or claim.field in deployment.spec.evidence

        listed = rule_list.merged(draft.rules, draft.personal.objections)
        rules = [claim for claim in listed if claim.rule and self.disclosure.tests(claim.rule.kind)]
        claims = Claims([*filter(applies, draft.personal.claims), *rules])
        options = draft.options.model_copy(update={"limits": draft.personal.limits})
        about = partial(Inquiry, deployment, self.workspace.settings, tests_starters=False)
        if given := self.given:
            return about(
                given.applicant, claims, options, schema, recorded=given.recorded, own_reasons=given.own_reasons
            )
        if isinstance(draft.who, int):
            return about(deployment.dataset.applicant(draft.who), claims, options, schema, recorded=None)
        return about(Applicant(draft.entered), claims, options, schema, recorded=None)
