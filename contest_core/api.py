"""The Python interface."""

import copy
import os
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, overload

from contest_core.datasets.files import read_bytes
from contest_core.errors import InputError
from contest_core.explainers.options import Options
from contest_core.grounds import claims_of
from contest_core.inquiry.assessment import DecisionData, FindingData, VerdictData, assessment
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.request import known_language, read_evidence, read_other_evidence, threshold_of
from contest_core.reports.text import report
from contest_core.rules import Rule, load_rules, read_rules
from contest_core.rules.file import MAX_BYTES
from contest_core.schema import parse_as, read_values
from contest_core.schema.applicant import Applicant
from contest_core.verdict import guidance
from contest_core.wording import Text, languages, worded
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.people import groups_from, in_order, lines_from
from contest_core.workspace.scoring import score_columns

if TYPE_CHECKING:
    import pandas as pd

FilePath: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = "Sequence[Mapping[str, object]] | pd.DataFrame | FilePath"
People: TypeAlias = "Mapping[str, object] | Table"


class Assessment(Mapping[str, Any]):
    """One applicant's assessment. It reads like the JSON of `contest assess`, and prints as its report."""

    def __init__(self, inquiry: Inquiry, language: str | None = None) -> None:
        with languages.using(language or languages.current()):
            self._data = worded(assessment(inquiry))
            self._report = report(self._data, inquiry.decision, inquiry.schema, guidance.next_steps(inquiry.verdict))

    @overload
    def __getitem__(self, key: Literal["decision"]) -> DecisionData: ...
    @overload
    def __getitem__(self, key: Literal["verdict"]) -> VerdictData: ...
    @overload
    def __getitem__(self, key: Literal["findings"]) -> list[FindingData]: ...
    @overload
    def __getitem__(self, key: str) -> Any: ...
    def __getitem__(self, key: str) -> Any:
        return self._data[key]

    def __iter__(self) -> Iterator[str]:
        return iter(self._data)

    def __len__(self) -> int:
        return len(self._data)

    def __str__(self) -> str:
        return self._report

    def __repr__(self) -> str:
        return f"<Assessment of {self['id']!r}: {self['verdict']['level']}>"

    def to_dict(self) -> dict[str, Any]:
        return copy.deepcopy(self._data)


class Workspace:
    """A lender's data set, settings and models. Get one from `open_workspace`."""

    def __init__(self, home: WorkspaceFolder) -> None:
        self._home = home

    @property
    def home(self) -> Path:
        return self._home.path

    @overload
    def assess(
        self, row: int | None = None, *, applicant: Mapping[str, object] | None = None, **choices: Any
    ) -> Assessment: ...
    @overload
    def assess(self, row: None = None, *, applicant: Table, **choices: Any) -> list[Assessment]: ...
    def assess(self, row: int | None = None, *, applicant: "People | None" = None, **choices: Any) -> Any:
        """Assess one row or one mapping of fields, or give a list for a table. See `assess_each` for the choices."""
        results = list(self.assess_each(row, applicant=applicant, **choices))
        return results[0] if applicant is None or isinstance(applicant, Mapping) else results

    def assess_each(
        self,
        row: int | None = None,
        *,
        applicant: "People | None" = None,
        model: str | None = None,
        product: str | None = None,
        threshold: float | None = None,
        rules: FilePath | Sequence[Mapping[str, Any]] | None = None,
        correct: Mapping[str, object] | None = None,
        evidence: Mapping[str, object] | None = None,
        other_evidence: Sequence[str] = (),
        lock: Sequence[str] = (),
        limits: Mapping[str, Mapping[str, object]] | None = None,
        max_changes: int = 3,
        sampler: str = "local",
        anchors: str = "builtin",
        seed: int = 0,
        labels: str | None = None,
        skip_bad_rows: bool = False,
        language: str | None = None,
    ) -> Iterator[Assessment]:
        """Check all input at once, then assess the applicants one by one as they are asked for."""
        if (row is None) == (applicant is None):
            raise InputError(Text("inquiry.row-or-applicant"))
        self._home.use_wording()
        settings, language = self._home.settings, known_language(language)

        def inquiries_of(deployment: Deployment, people: Iterable[Applicant]) -> list[Inquiry]:
            chosen = {
                "threshold": deployment.spec.threshold if threshold is None else threshold,
                "max_changes": max_changes,
                "sampler": sampler,
                "anchors": anchors,
                "seed": seed,
                "limits": _limits(deployment, lock, limits or {}),
                "neighbourhood": settings.neighbourhood,
            }
            options = parse_as(Options, chosen)
            claims = claims_of(
                _rules(deployment, rules),
                read_values(deployment.schema, correct or {}, table=labels),
                read_evidence(deployment, evidence or {}, labels),
                read_other_evidence(_several(other_evidence)),
            )
            claims.require_one_value_each(deployment.schema)
            shown = deployment.schema.labelled(labels) if labels else None
            return [Inquiry(deployment, settings, person, claims, options, shown, recorded=None) for person in people]

        if row is None:
            groups = groups_from(self._home, applicant, model, product, labels, skip_bad_rows)
            inquiries = [inquiry for group in groups for inquiry in inquiries_of(*group)]
            inquiries = [inquiries[at] for at in in_order(groups)]
        else:
            deployment = self._home.chosen(model, product)
            inquiries = inquiries_of(deployment, [deployment.dataset.applicant(row)])
        inquiries.reverse()
        return (Assessment(inquiries.pop(), language) for _ in range(len(inquiries)))  # each is let go once it is done

    def score(
        self,
        applicants: People,
        *,
        model: str | None = None,
        product: str | None = None,
        threshold: float | None = None,
        labels: str | None = None,
        skip_bad_rows: bool = False,
    ) -> "pd.DataFrame":
        """A row for each person: `id`, `probability_good`, `approved`, `threshold`, `model`, `outcome` and `rules`."""
        import pandas as pd

        groups = groups_from(self._home, applicants, model, product, labels, skip_bad_rows)
        parts = [pd.DataFrame(score_columns(each, people, threshold_of(each, threshold))) for each, people in groups]
        return pd.concat(parts).iloc[in_order(groups)].reset_index(drop=True)

    def add_model(
        self,
        model: Any,
        *,
        name: str | None = None,
        threshold: float = 0.5,
        good_class: object = None,
        activate: bool = True,
        holdout: Any = None,
        scores: str | None = None,
        cutoff: float | None = None,
        policy: FilePath | None = None,
        product: str = "",
    ) -> str:
        """Add a fitted estimator, a model file, or a function that scores a DataFrame. Gives the version's name.

        `scores` names the column of the past applications with your own scores, which the model must reproduce.
        A function that another process could not import serves this `Workspace` object only.
        """
        from contest_core.desk import model_versions, new_models, policies
        from contest_core.desk.access import OPERATOR, Desk
        from contest_core.models.foreign import formats

        is_file = isinstance(model, str | os.PathLike)
        foreign = (
            formats.from_file(read_bytes(Path(model)), Path(model).name) if is_file else formats.from_object(model)
        )
        unseen = None if holdout is None else lines_from(holdout)
        order = new_models.Order(
            foreign,
            name,
            threshold,
            None if good_class is None else str(good_class),
            holdout=unseen,
            scores=scores,
            cutoff=cutoff,
            policy=policies.from_path(policy),
            product=product,
        )
        name, notes = new_models.add(desk := Desk.of(self._home, OPERATOR), self._home.described, order)
        for note in notes:
            warnings.warn(note, stacklevel=2)
        if activate:
            model_versions.activate(desk, name)
        return name


def open_workspace(home: FilePath | None = None) -> Workspace:
    """Open the workspace in `home`, or `CONTEST_HOME`, or the user's data folder. An empty one holds German Credit."""
    _ = (opened := WorkspaceFolder(home)).settings  # a bad file is refused now
    return Workspace(opened)


def _rules(deployment: Deployment, rules: FilePath | Sequence[Mapping[str, Any]] | None) -> tuple[Rule, ...]:
    if rules is None:
        return deployment.starter_rules
    if isinstance(rules, str | os.PathLike):
        return load_rules(read_bytes(Path(rules), MAX_BYTES), deployment.schema)
    return read_rules(rules, deployment.schema)


def _several(texts: Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts


def _limits(deployment: Deployment, lock: Sequence[str], limits: Mapping[str, Mapping[str, object]]) -> dict[str, Any]:
    merged = {deployment.schema[name].name: dict(limit) for name, limit in limits.items()}
    for name in _several(lock):
        merged.setdefault(deployment.schema[name].name, {})["locked"] = True
    return merged
