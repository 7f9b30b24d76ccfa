"""In the demo, a visitor chooses whom the journey is about, and which model decides."""

from dataclasses import dataclass

from contest_core.errors import DeniedError
from contest_core.journey.draft import ENTERED, Personal
from contest_core.journey.examples import Example, examples
from contest_core.journey.journey import Journey
from contest_core.journey.roster import Roster
from contest_core.schema import Value, read_values
from contest_core.wording import Text


def _brought_by(example: Example) -> Personal:
    return Personal(
        claims=example.claims,
        disputed=tuple(example.claims.corrections),
        objections=example.adopted,
        example=example.title,
    )


@dataclass(frozen=True, eq=False)
class Choosing:
    journey: Journey

    def __post_init__(self) -> None:
        if self.journey.given:
            raise DeniedError(Text("inquiry.own-only"))

    def roster(self) -> Roster:
        return Roster(self.journey.deployment, self.journey.schema, self.journey.draft.options.threshold)

    def examples(self) -> tuple[list[Example], bool]:
        return examples(self.journey.workspace)

    def choose_row(self, row: int) -> None:
        self.journey.change(who=row)

    def choose_model(self, name: str) -> None:
        """A model for other data starts afresh. A threshold that was not changed follows the model."""
        journey = self.journey
        options = self.journey.draft.options
        old = journey.deployment
        new = journey.workspace.deployment(name)
        if old.dataset.about.structure != new.dataset.about.structure:
            journey.change(**dict(journey.blank(name)))
        elif options.threshold == old.spec.threshold:
            journey.change(model=name, options=options.model_copy(update={"threshold": new.spec.threshold}))
        else:
            journey.change(model=name)

    def choose_labels(self, table: str) -> None:
        self.journey.change(table=table)

    def has_worked_on(self, example: Example) -> bool:
        """Whether `open_example` would erase something that the visitor gave."""
        return self._has_work(example.row, _brought_by(example))

    def open_example(self, example: Example) -> None:
        blank = self.journey.blank()
        people = self.journey.draft.people | {str(example.row): _brought_by(example)}
        self.journey.change(who=example.row, model=blank.model, options=blank.options, people=people)
        self.journey.tray(example.row).clear()

    def type_in_form(self, name: str, text: str | None) -> None:
        self.journey.change(form=self.journey.draft.form | {name: text or ""})

    def form_would_erase(self) -> bool:
        """Whether the form holds another record than the one that claims were made for."""
        return self._entered() != self.journey.draft.entered and self._has_work(ENTERED)

    def submit_form(self, *, same_person: bool = False) -> None:
        """A changed record is somebody else's, unless the visitor says that it is not."""
        draft = self.journey.draft
        entered = self._entered()
        own = draft.people.get(ENTERED, Personal())
        changed = entered != draft.entered
        if changed and not same_person:
            own = Personal()
        self.journey.change(who=ENTERED, entered=entered, people=draft.people | {ENTERED: own})
        if changed and not same_person:
            self.journey.tray(ENTERED).clear()

    def _entered(self) -> dict[str, Value]:
        schema = self.journey.schema
        filled = {name: text for name, text in self.journey.draft.form.items() if text or schema[name].may_be_blank}
        return read_values(schema, filled, needed=self.journey.deployment.fields)

    def _has_work(self, who: int | str, *given: Personal) -> bool:
        own = self.journey.draft.people.get(str(who), Personal()).model_copy(update={"what_ifs": {}})
        return own not in (Personal(), *given) or bool(self.journey.tray(who))
