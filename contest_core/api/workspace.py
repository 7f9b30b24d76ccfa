"""A workspace, as a program or a notebook gets it."""

import atexit
import os
import shutil
import tempfile
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeAlias, overload

from contest_core.api.assessment import Assessment
from contest_core.datasets.files import read_bytes
from contest_core.errors import InputError
from contest_core.explainers.options import Options
from contest_core.grounds import claims_of
from contest_core.inquiry.inquiry import Inquiry
from contest_core.inquiry.request import known_language, read_evidence, read_other_evidence, threshold_of
from contest_core.progress import ProgressBar
from contest_core.rules import Rule, load_rules, read_rules
from contest_core.rules.file import MAX_BYTES, from_data
from contest_core.schema import parse_as, read_values
from contest_core.schema.applicant import Applicant
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.people import as_mapping, groups_from, in_order, lines_from
from contest_core.workspace.scoring import score_columns

if TYPE_CHECKING:
    import pandas as pd

FilePath: TypeAlias = str | os.PathLike[str]
Table: TypeAlias = "Sequence[Mapping[str, object]] | pd.DataFrame | FilePath"
Person: TypeAlias = "Mapping[str, object] | pd.Series"
People: TypeAlias = "Person | Table"
Rules: TypeAlias = FilePath | Mapping[str, Any] | Sequence[Mapping[str, Any]]


class Workspace:
    """A lender's data set, settings and models. Get one from `open_workspace` or `create_workspace`."""

    def __init__(self, home: WorkspaceFolder) -> None:
        self._home = home

    @property
    def home(self) -> Path:
        return self._home.path

    @overload
    def assess(self, row: int | None = None, *, applicant: "Person | None" = None, **choices: Any) -> Assessment: ...
    @overload
    def assess(self, row: Sequence[int], **choices: Any) -> list[Assessment]: ...
    @overload
    def assess(self, row: None = None, *, applicant: Table, **choices: Any) -> list[Assessment]: ...
    def assess(self, row: Any = None, *, applicant: "People | None" = None, **choices: Any) -> Any:
        """Assess one row or one person, or give a list for several. See `assess_each` for the choices."""
        results = list(self.assess_each(row, applicant=applicant, **choices))
        one = isinstance(row, Integral) or isinstance(as_mapping(applicant), Mapping)
        return results[0] if one else results

    def assess_each(
        self,
        row: int | Iterable[int] | None = None,
        *,
        applicant: "People | None" = None,
        model: str | None = None,
        product: str | None = None,
        threshold: float | None = None,
        rules: Rules | None = None,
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
            inquiries = inquiries_of(deployment, [deployment.dataset.applicant(at) for at in _row_numbers(row)])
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

    def audit(
        self,
        applicants: "Table | None" = None,
        *,
        model: str | None = None,
        product: str | None = None,
        threshold: float | None = None,
        rules: Rules | None = None,
        labels: str | None = None,
        skip_bad_rows: bool = False,
        workers: int | None = None,
    ) -> "pd.DataFrame":
        """The rows of `contest audit`. Without a table: the stored decisions, or else the test rows."""
        import pandas as pd

        from contest_core.desk.access import OPERATOR, Desk
        from contest_core.oversight import audits
        from contest_core.oversight.audit.measures import COLUMNS

        home, desk = self._home, Desk.of(self._home, OPERATOR)
        groups = [] if applicants is None else groups_from(home, applicants, model, product, labels, skip_bad_rows)
        chosen = None if rules is None else _rules(home.deployment(model or home.active_for(product or "")), rules)
        audited = audits.portfolio(desk, groups, product=product, model=model, threshold=threshold, rules=chosen)
        rows = audits.rows(desk, audited, workers=workers, progress=ProgressBar("auditing"))
        return pd.DataFrame([rows[at] for at in in_order(groups)] if groups else rows, columns=list(COLUMNS))

    def validate(self, loans: "Table | None" = None, *, model: str | None = None) -> "pd.DataFrame":
        """For each ground, how many refusals repaid, beside as many picked by the score. Default: the test rows."""
        import pandas as pd

        from contest_core.desk.access import OPERATOR, Desk
        from contest_core.oversight import validation, validation_words

        lines = None if loans is None else lines_from(loans)
        result = validation.run(Desk.of(self._home, OPERATOR), lines, model, ProgressBar("validating"))
        _warn(validation_words.cautions(result))
        table = pd.json_normalize([line.model_dump() for line in result.lines], sep="_")
        return table.rename(columns=lambda name: name.removesuffix("_mean"))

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

        unseen = None if holdout is None else lines_from(holdout)
        order = new_models.Order(
            _foreign(model),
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
        _warn(notes)
        if activate:
            model_versions.activate(desk, name)
        return name


def open_workspace(home: FilePath | None = None) -> Workspace:
    """Open the workspace in `home`, or `CONTEST_HOME`, or the user's data folder. An empty one holds German Credit."""
    _ = (opened := WorkspaceFolder(home)).settings  # a bad file is refused now
    return Workspace(opened)


def create_workspace(
    loans: Table,
    *,
    target: str,
    good: object,
    model: Any = None,
    holdout: "Table | None" = None,
    rivals: Sequence[Any] | None = None,
    threshold: float = 0.5,
    good_class: object = None,
    scores: str | None = None,
    identifier: str | None = None,
    protected: Sequence[str] = (),
    evidence: Sequence[str] = (),
    categories: Sequence[str] = (),
    drop: Sequence[str] = (),
    home: FilePath | None = None,
) -> Workspace:
    """A workspace for past loans and the model that learned from them, as `contest init` makes one.

    Without `model`, Contest trains one. Without `home`, nothing outlives the process.
    """
    from contest_core.datasets.history import read_history
    from contest_core.datasets.proposal import Choices, propose
    from contest_core.desk import model_versions, new_models, past_loans
    from contest_core.desk.access import OPERATOR, Desk
    from contest_core.store.database import Database, sqlite_url

    named = {"protected": protected, "evidence": evidence, "categories": categories, "drop": drop}
    stated = {"target": target, "good": str(good), "identifier": identifier, "scores": scores}
    choices = parse_as(Choices, stated | {key: tuple(_several(columns)) for key, columns in named.items()})
    order = new_models.Order(
        None if model is None else _foreign(model),
        threshold=threshold,
        good_class=None if good_class is None else str(good_class),
        holdout=None if holdout is None else lines_from(holdout),
        scores=scores,
        rivals=tuple(_rivals(() if rivals is None else rivals)),
    )
    proposal = propose(read_history(lines_from(loans)), "loans", choices)
    scratch = None if home else tempfile.mkdtemp(prefix="contest-")
    folder = WorkspaceFolder(home or scratch, ProgressBar("rivals"))
    if scratch:
        atexit.register(shutil.rmtree, scratch, ignore_errors=True)
        folder.database = Database(sqlite_url(folder.path / "cases.db"))  # never the one that the environment names
    with past_loans.taking(desk := Desk.of(folder, OPERATOR), proposal) as dataset:
        name, notes = new_models.add(desk, dataset, order)
        model_versions.activate(desk, name)
    _warn([*proposal.notes, *notes])
    return Workspace(folder)


def _foreign(model: Any) -> Any:
    from contest_core.models.foreign import formats

    is_file = isinstance(model, str | os.PathLike)
    return formats.from_file(read_bytes(Path(model)), Path(model).name) if is_file else formats.from_object(model)


def _rivals(rivals: Any) -> Iterator[Any]:
    several = isinstance(rivals, Iterable) and not (hasattr(rivals, "predict") or isinstance(rivals, str))
    for number, rival in enumerate(
        rivals.values() if isinstance(rivals, Mapping) else rivals if several else [rivals], 1
    ):
        try:
            yield _foreign(rival)
        except InputError as error:
            raise InputError(*(Text("notebook.rival", number=number, fault=each) for each in error.problems)) from None


def _warn(notes: Iterable[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=3)


def _rules(deployment: Deployment, rules: Rules | None) -> tuple[Rule, ...]:
    if rules is None:
        return deployment.starter_rules
    if isinstance(rules, str | os.PathLike):
        return load_rules(read_bytes(Path(rules), MAX_BYTES), deployment.schema)
    if isinstance(rules, Mapping):  # a file's content, or a single rule
        return from_data([rules] if "kind" in rules else dict(rules), deployment.schema)
    return read_rules(rules, deployment.schema)


def _row_numbers(rows: Any) -> list[int]:
    is_list = isinstance(rows, Iterable) and not (isinstance(rows, str | Mapping) or hasattr(rows, "iloc"))
    numbers = list(rows) if is_list else [rows]
    if not all(isinstance(row, Integral) for row in numbers):
        raise InputError(Text("notebook.not-rows"))
    return list(map(int, numbers))


def _several(texts: Sequence[str]) -> Sequence[str]:
    return [texts] if isinstance(texts, str) else texts


def _limits(deployment: Deployment, lock: Sequence[str], limits: Mapping[str, Mapping[str, object]]) -> dict[str, Any]:
    if not all(isinstance(limit, Mapping) for limit in limits.values()):
        raise InputError(Text("notebook.not-limits"))
    merged = {deployment.schema[name].name: dict(limit) for name, limit in limits.items()}
    for name in _several(lock):
        merged.setdefault(deployment.schema[name].name, {})["locked"] = True
    return merged
