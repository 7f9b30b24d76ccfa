"""An applicant's way through the app. Each change is checked, and is then saved or refused whole."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any, Literal

import pydantic

from contest_core.errors import InputError
from contest_core.explainers.anchors import with_alibi
from contest_core.explainers.counterfactual import Limit
from contest_core.inquiry.draft import ENTERED, Draft, Personal
from contest_core.inquiry.examples import Example, examples
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.request import Claims, Options, read_evidence
from contest_core.inquiry.roster import Roster
from contest_core.inquiry.tray import Tray
from contest_core.rules import Rule, check_rules
from contest_core.schema import Applicant, Schema, Value, parse_as, read_values
from contest_core.store.drafts import DraftFile, remove_expired
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder


def _brought_by(example: Example) -> Personal:
    corrections = example.corrections
    return Personal(
        corrections=corrections, disputed=tuple(corrections), evidence=example.evidence, example=example.title
    )


class Journey:
    #: Whether the applicant, model and threshold are given, and cannot be chosen.
    is_bound = False
    #: Whether the lender approved, where the decision is a real one.
    recorded: bool | None = None
    #: What else the lender's files say of a real decision, each with its title.
    particulars: Sequence[tuple[str, str]] = ()
    #: Known once a limited what-if query has been asked.
    queries_left: int | None = None

    def __init__(self, workspace: WorkspaceFolder, visitor: str, drafts: Path | None = None) -> None:
        self.workspace, self.visitor = workspace, visitor
        self._file = DraftFile(drafts or workspace.drafts, visitor)
        remove_expired(self._file.folder)
        self._saved: bytes | None = None
        self._adopt(self._blank())
        self._basis = self._read_from()
        self.refresh()

    def _read_from(self) -> tuple[object, ...]:
        return self.workspace.settings, self.workspace.deployment(), self.workspace.descriptions

    def refresh(self) -> None:
        """Take up what was saved, perhaps from another tab, and any new settings, wording or model."""
        if self._basis != (basis := self._read_from()):
            self._basis, self._saved = basis, b""
        saved = self._file.read()
        if saved != self._saved:
            self._saved = saved
            try:
                self._adopt(self._usable(Draft.model_validate_json(saved)) if saved else self._blank())
            except (InputError, pydantic.ValidationError):  # it was made for another data set
                self._adopt(self._blank())

    @property
    def inquiry(self) -> Inquiry | None:
        """What the pages show. `claimed` is what gets filed."""
        return self.claimed

    def roster(self) -> Roster:
        return Roster(self.deployment, self.schema, self.draft.options.threshold)

    def examples(self) -> tuple[list[Example], bool]:
        return examples(self.workspace)

    @property
    def deployment(self) -> Deployment:
        return self.workspace.deployment(self.draft.model)

    @property
    def rules(self) -> tuple[Rule, ...]:
        return self.draft.claims.rules

    @property
    def personal(self) -> Personal:
        return self.draft.personal

    def purpose(self, who: int | str | None) -> str:
        """The name of the tray that holds the documents for this applicant's dispute."""
        return f"dispute {self.deployment.dataset.about.structure} {who}"

    def _tray(self, who: int | str) -> Tray:
        return Tray(self._file, self.purpose(who))

    def _has_work(self, who: int | str, *given: Personal) -> bool:
        return self.draft.people.get(str(who), Personal()) not in (Personal(), *given) or bool(self._tray(who))

    def choose_row(self, row: int) -> None:
        self._change(who=row)

    def choose_model(self, name: str) -> None:
        """A model for other data starts afresh. A threshold that was not changed follows the model."""
        old, new = self.deployment, self.workspace.deployment(name)
        if old.dataset.about.structure != new.dataset.about.structure:
            self._change(**dict(self._blank(name)))
        elif self.draft.options.threshold == old.spec.threshold:
            self._change(model=name, options=self.draft.options.model_copy(update={"threshold": new.spec.threshold}))
        else:
            self._change(model=name)

    def choose_labels(self, table: str) -> None:
        self._change(table=table)

    def set_options(self, **changes: Any) -> None:
        self._change(options=parse_as(Options, dict(self.draft.options) | changes))

    def has_worked_on(self, example: Example) -> bool:
        """Whether `open_example` would erase something that the visitor gave."""
        return self._has_work(example.row, _brought_by(example))

    def open_example(self, example: Example) -> None:
        blank, people = self._blank(), self.draft.people | {str(example.row): _brought_by(example)}
        self._change(who=example.row, model=blank.model, options=blank.options, people=people)
        self._tray(example.row).clear()

    def type_in_form(self, name: str, text: str | None) -> None:
        self._change(form=self.draft.form | {name: text or ""})

    def _entered(self) -> dict[str, Value]:
        filled = {name: text for name, text in self.draft.form.items() if text or self.schema[name].may_be_blank}
        return read_values(self.schema, filled, needed=self.deployment.fields)

    def form_would_erase(self) -> bool:
        """Whether the form holds another record than the one that claims were made for."""
        return self._entered() != self.draft.entered and self._has_work(ENTERED)

    def submit_form(self, *, same_person: bool = False) -> None:
        """A changed record is somebody else's, unless the visitor says that it is not."""
        entered, own = self._entered(), self.draft.people.get(ENTERED, Personal())
        if changed := entered != self.draft.entered:  # a range must hold the record's value
            own = own.model_copy(update={"limits": {}}) if same_person else Personal()
        self._change(who=ENTERED, entered=entered, people=self.draft.people | {ENTERED: own})
        if changed and not same_person:
            self._tray(ENTERED).clear()

    def set_rules(self, rules: Sequence[Rule | Mapping[str, Any]]) -> None:
        """A repeat is kept, since an edit may pass through one. It counts once."""
        self._change(claims=Claims(rules=check_rules(rules, self.schema)))

    def dispute(self, name: str) -> None:
        self._change_personal(disputed=tuple(dict.fromkeys([*self.personal.disputed, self.schema[name].name])))

    def correct(self, name: str, text: object) -> None:
        new = read_values(self.schema, {name: text})
        if self.claimed:
            Claims(corrections=new, evidence=self.claimed.claims.evidence).require_one_value_each(self.schema)
        self._change_personal(corrections=self.personal.corrections | new)

    def revert(self, *names: str) -> None:
        corrections = {name: value for name, value in self.personal.corrections.items() if name not in names}
        self._change_personal(
            corrections=corrections, disputed=tuple(n for n in self.personal.disputed if n not in names)
        )

    def offer(self, name: str, text: object) -> None:
        """Offer a value as measured evidence, or take it back with an empty one."""
        kept = {other: value for other, value in self.personal.evidence.items() if other != name}
        new = read_evidence(self.deployment, {name: text}) if text else {}
        Claims(corrections=self.personal.corrections, evidence=new).require_one_value_each(self.schema)
        self._change_personal(evidence=kept | new)

    def describe_evidence(self, text: str) -> None:
        self._change_personal(other_evidence=text)

    def write(self, part: Literal["name", "contact", "statement"], text: str) -> None:
        self._change_personal(**{part: text})

    def limit(self, name: str, **changes: Any) -> None:
        limit = parse_as(Limit, dict(self.personal.limits.get(name, Limit())) | changes, name)
        self._change_personal(limits=self.personal.limits | {name: limit})

    def lock(self, names: Sequence[str]) -> None:
        ranged = {name: limit for name, limit in self.personal.limits.items() if not limit.locked}
        self._change_personal(limits=ranged | {name: Limit(locked=True) for name in names})

    def forget(self) -> None:
        self._file.delete()
        self.refresh()

    def _blank(self, model: str | None = None) -> Draft:
        deployment = self.workspace.deployment(model)
        return Draft(
            model=deployment.name,
            table=deployment.schema.table,
            options=Options(threshold=deployment.spec.threshold, neighbourhood=self.workspace.settings.neighbourhood),
            claims=Claims(rules=deployment.starter_rules),
        )

    def _usable(self, draft: Draft) -> Draft:
        """A saved choice gives way where its data set is no longer in use, or alibi no longer installed."""
        if not self.is_bound and draft.model not in self.workspace.model_names:
            return self._blank()
        if draft.options.anchors == "builtin" or with_alibi.is_installed():
            return draft
        return draft.model_copy(update={"options": draft.options.model_copy(update={"anchors": "builtin"})})

    def _change_personal(self, **changes: Any) -> None:
        personal = parse_as(Personal, dict(self.personal) | changes)
        self._change(people=self.draft.people | {str(self.draft.who): personal})

    def _change(self, **changes: Any) -> None:
        if self._saved and self._file.read() is None:  # it was erased, and a tab left open must not bring it back
            self.refresh()
            return
        self._adopt(parse_as(Draft, dict(self.draft) | changes))
        content = self.draft.model_dump_json()
        self._file.write(content)
        self._saved = content.encode()

    def _adopt(self, draft: Draft) -> None:
        schema = self.workspace.deployment(draft.model).schema.labelled(draft.table)
        inquiry = self._inquiry(draft, schema)
        self.draft, self.schema, self.claimed = draft, schema, inquiry

    def _inquiry(self, draft: Draft, schema: Schema) -> Inquiry | None:
        deployment, personal = self.workspace.deployment(draft.model), draft.personal
        if draft.who is None:
            return None
        claims = Claims(
            rules=tuple(dict.fromkeys(draft.claims.rules)),
            corrections=personal.corrections,
            evidence={name: value for name, value in personal.evidence.items() if name in deployment.spec.evidence},
            other_evidence=(personal.other_evidence,) if personal.other_evidence.strip() else (),
        )
        options = draft.options.model_copy(update={"limits": personal.limits})
        applicant = self._applicant(draft)
        return Inquiry(deployment, self.workspace.settings, applicant, claims, options, schema, recorded=self.recorded)

    def _applicant(self, draft: Draft) -> Applicant:
        dataset = self.workspace.deployment(draft.model).dataset
        return dataset.applicant(draft.who) if isinstance(draft.who, int) else Applicant(draft.entered)
