"""Put together the portfolio that an audit covers: a table, the stored decisions or the test rows."""

import warnings
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from contest_core.datasets.applicants import People
from contest_core.desk.decisions import decision_files
from contest_core.desk.decisions.stored_decisions import Decided
from contest_core.errors import InputError, unknown
from contest_core.inquiry.request import Options, threshold_of
from contest_core.judging.grounds.standards import Standards
from contest_core.models import Outcome
from contest_core.oversight.audit.measures import Applications, Auditor
from contest_core.oversight.audit.portfolio import Portfolio
from contest_core.schema import Applicant
from contest_core.schema.fields import name_key
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.people import groups_from
from contest_core.workspace.rule_sources import rules_from


@dataclass(frozen=True)
class Choice:
    """Another model or threshold asks what that one would have decided, so the recorded decisions do not apply."""

    workspace: WorkspaceFolder
    model: str | None
    product: str | None
    threshold: float | None
    rules: Any

    def of_table(self, table: Any, labels: str | None, skip_bad_rows: bool) -> Portfolio:
        is_real = self.model is None and self.threshold is None

        def is_read(people: People, column: str) -> bool:
            return is_real and _holds_decisions(people, column)

        groups = []
        read = groups_from(self.workspace, table, self.model, self.product, labels, skip_bad_rows, is_read)
        for deployment, people in read:
            recorded = _recorded(people) if is_real else [None] * len(people)
            applications = Applications.made_of(people, recorded, [deployment.spec.product] * len(people))
            groups.append((self._auditor(deployment, self.threshold), applications))
        return Portfolio(groups, "table")

    def of_stored(self, stored: Iterable[Decided]) -> Portfolio | None:
        """Each under its own model. None if there is none."""
        groups = defaultdict[tuple[str, float], dict[int, Decided]](dict)
        products = set()
        for line, decided in enumerate(stored):
            products.add(decided.particulars.product)
            if not self.product or name_key(self.product) == name_key(decided.particulars.product):
                threshold = decided.decision.threshold if self.threshold is None else self.threshold
                groups[self.model or decided.model_name, threshold][line] = decided
        if self.product and any(products) and not groups:
            raise unknown("product", self.product, sorted(filter(None, products)))
        if not groups:
            return None
        return Portfolio([self._group(*under, members) for under, members in groups.items()], "stored")

    def _group(self, model: str, threshold: float, by_line: dict[int, Decided]) -> tuple[Auditor, Applications]:
        def recorded(decided: Decided) -> bool | None:
            is_own = (model, threshold) == (decided.model_name, decided.decision.threshold)
            if not is_own or decided.outcome == Outcome.REFERRED:
                return None
            return decided.approved

        deployment = self.workspace.deployment(model)
        members = by_line.values()
        try:
            people = People.of(deployment.schema, [Applicant(each.record, each.application) for each in members])
        except ValueError:
            raise InputError(Text("audit.unknown-values", model=model)) from None
        products = [each.particulars.product or deployment.spec.product for each in members]
        applications = Applications.made_of(
            replace(people, lines=list(by_line)), list(map(recorded, members)), products
        )
        return self._auditor(deployment, threshold), applications

    def of_test_rows(self) -> Portfolio:
        deployment = self.workspace.chosen(self.model, self.product)
        dataset = deployment.dataset
        test = sorted(map(int, dataset.split[1]))
        people = People(dataset.schema, list(map(dataset.id_of, test)), dataset.rows[test], dataset.schema.names)
        applications = Applications.made_of(people, [None] * len(test), [deployment.spec.product] * len(test))
        return Portfolio([(self._auditor(deployment, self.threshold), applications)], "test-rows")

    def _auditor(self, deployment: Deployment, threshold: float | None) -> Auditor:
        settings = self.workspace.settings
        standards = Standards(**{name: getattr(settings, name) for name in Standards.model_fields})
        options = Options(threshold=threshold_of(deployment, threshold), neighbourhood=settings.neighbourhood)
        return Auditor(deployment, standards, rules_from(deployment, self.rules), options)


def _recorded(people: People) -> list[bool | None]:
    places = [str(at) for at in range(len(people))]
    try:
        found = decision_files.recorded_in(replace(people, ids=places))
    except InputError:
        warnings.warn(Text("commands.decision-column-unclear"), stacklevel=1)
        found = {}
    return [found.get(place) for place in places]


def _holds_decisions(people: People, column: str) -> bool:
    try:
        return bool(decision_files.recorded_in(replace(people, others={column: people.others[column]})))
    except InputError:
        return False
