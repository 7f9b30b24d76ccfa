"""The journey of an applicant who came with an access code: one decision, and a limit on what-if queries."""

from typing import Any, NoReturn

from contest_core.desk import decisions
from contest_core.desk.access import Desk
from contest_core.errors import DeniedError
from contest_core.inquiry.draft import ENTERED, Draft, Personal
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.journey import Journey
from contest_core.schema import Applicant
from contest_core.store.chain import digest


def _fixed(draft: Draft) -> tuple[object, ...]:
    return draft.who, draft.entered, draft.model, draft.options.threshold, draft.options.neighbourhood


def _query(inquiry: Inquiry) -> str:
    """All that can change what the model is asked."""
    return digest(inquiry.claims.model_dump_json(exclude={"other_evidence"}) + inquiry.options.model_dump_json())


class DeskJourney(Journey):
    is_bound = True

    def __init__(self, desk: Desk, decided: decisions.Decided | None = None) -> None:
        self._desk, self._decided = desk, decided or decisions.own(desk)
        desk.workspace.decider(self._decided.model_name, self._decided.decision.model)
        self.recorded = self._decided.approved
        self.particulars = self._decided.particulars.in_words()
        super().__init__(desk.workspace, desk.actor.id, desk.drafts)
        blank = self._blank()
        self._plain = self._inquiry(blank, self.deployment.schema)
        self._answered = {_query(self._plain)} if self._plain else set()

    @property
    def inquiry(self) -> Inquiry | None:
        """Past the limit, claims are still kept and filed, but the pages show the decision without them."""
        if self.claimed and (query := _query(self.claimed)) not in self._answered:
            left = decisions.ask(self._desk, query)
            self.queries_left = left or 0
            if left is None:
                return self._plain
            self._answered.add(query)
        return self.claimed

    def roster(self) -> NoReturn:
        raise DeniedError("You can see your own decision only.")

    def examples(self) -> NoReturn:
        self.roster()

    def _blank(self, model: str | None = None) -> Draft:
        decided, blank = self._decided, super()._blank(self._decided.model_name)
        options = blank.options.model_copy(update={"threshold": decided.decision.threshold})
        fixed = {"who": ENTERED, "options": options, "people": {ENTERED: Personal(name=decided.particulars.name)}}
        return blank.model_copy(update=fixed)

    def _change(self, **changes: Any) -> None:
        if _fixed(self.draft.model_copy(update=changes)) != _fixed(self.draft):
            self.roster()
        super()._change(**changes)

    def _applicant(self, draft: Draft) -> Applicant:
        return Applicant(self._decided.record, self._decided.application)
