"""A workspace, as a program or a notebook gets it."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date
from numbers import Integral
from pathlib import Path
from typing import TYPE_CHECKING, Any, overload

from contest_core.api.arguments import FilePath, People, Person, Process, Rules, Table, several, warn
from contest_core.api.assessment import Assessment
from contest_core.errors import InputError
from contest_core.explainers.options import Options
from contest_core.inquiry.request import (
    known_language,
    read_evidence,
    read_other_evidence,
    threshold_of,
)
from contest_core.judging.grounds import claims_of
from contest_core.judging.grounds.inquiry import Inquiry
from contest_core.progress import ProgressBar
from contest_core.schema import parse_as, read_values
from contest_core.schema.applicant import Applicant
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder
from contest_core.workspace.people import as_mapping, groups_from, in_order, index_of, lines_from
from contest_core.workspace.rule_sources import rules_from
from contest_core.workspace.scoring import score_columns

if TYPE_CHECKING:
    import pandas as pd

    from contest_core.desk.acting import Desk
    from contest_core.desk.models.orders import Order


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
        """Check all input at once, then assess the applicants one by one as they are asked for.

        Args:
            row: The numbers of past applications.
            applicant: Or else one person, or a table of them.
            model: The name of a model version. Default: the active one.
            product: Or else the product whose model decides.
            threshold: In the place of the model's own.
            rules: The applicant's rules, as a file or as data. Default: the starter rules.
            correct: By field, the true value of an entry that is wrong.
            evidence: By field, a value that the model was not shown.
            other_evidence: Evidence that no field holds, in words.
            lock: Fields that the applicant cannot change.
            limits: By field, its `minimum`, `maximum` or `direction`.
            max_changes: The most changes in one piece of advice.
            sampler: Whether anchors are measured on `local` records or on the `population`.
            anchors: `builtin` or `alibi`.
            seed: For all that is drawn at random.
            labels: The code table in which levels are given and shown.
            skip_bad_rows: Warn of a row that cannot be read, and go on.
            language: Of the report and the findings.
        """
        if (row is None) == (applicant is None):
            raise InputError(Text("inquiry.row-or-applicant"))
        self._home.use_wording()
        settings = self._home.settings
        language = known_language(language)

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
                rules_from(deployment, rules),
                read_values(deployment.schema, correct or {}, table=labels),
                read_evidence(deployment, evidence or {}, labels),
                read_other_evidence(several(other_evidence)),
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
        for inquiry in inquiries:
            inquiry.require_computable(inquiry.claims.corrections)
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
        """A row for each person: `id`, `probability_good`, `approved`, `threshold`, `model`, `outcome` and `rules`.

        A DataFrame's rows keep their index. The options are those of `assess_each`.
        """
        import pandas as pd

        groups = groups_from(self._home, applicants, model, product, labels, skip_bad_rows)
        parts = [pd.DataFrame(score_columns(each, people, threshold_of(each, threshold))) for each, people in groups]
        table = pd.concat(parts).iloc[in_order(groups)]
        return table.set_axis(index_of(applicants, [people for _, people in groups]))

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
        """The rows of `contest audit`. Without a table: the stored decisions, or else the test rows.

        `workers` is the number of processes. The other options are those of `assess_each`.
        """
        import pandas as pd

        from contest_core.oversight import audits
        from contest_core.oversight.audit.output import COLUMNS

        desk = self._desk()
        audited = audits.portfolio(
            desk,
            applicants,
            model=model,
            product=product,
            threshold=threshold,
            rules=rules,
            labels=labels,
            skip_bad_rows=skip_bad_rows,
        )
        rows = audits.rows(desk, audited, workers=workers, progress=ProgressBar("auditing"))
        warn(audited.cautions())
        index = index_of(applicants, [people for _, people in audited.groups])
        return pd.DataFrame(rows, index, list(COLUMNS))

    def validate(
        self, loans: "Table | None" = None, *, model: str | None = None, trial: bool = False
    ) -> "pd.DataFrame":
        """For each ground, how many refusals repaid, beside as many picked by the score.

        Args:
            loans: Later loans with their outcomes. Without them, the test rows are used.
            model: A version other than the active one.
            trial: Also hold fields back and plant errors, to try new evidence and corrections.
        """
        import pandas as pd

        from contest_core.oversight import validation, validation_words

        lines = None if loans is None else lines_from(loans)
        result = validation.run(self._desk(), lines, model, ProgressBar("validating"), with_trial=trial)
        warn([*validation_words.cautions(result), *validation_words.left_out(result)])
        table = pd.json_normalize(result.as_data(), sep="_")
        return table.rename(columns=lambda name: name.removesuffix("_mean"))

    def report(
        self,
        out: FilePath,
        *,
        start: date | str | None = None,
        end: date | str | None = None,
        product: str | None = None,
    ) -> list[Path]:
        """Write what `contest report` writes. Gives the path of the PDF, and then those of its tables.

        Args:
            out: The PDF. Its tables go beside it as CSV.
            start: The first day, as a date or as "2026-01-01". Default: no limit.
            end: The last day, which is included.
            product: Only this product's decisions and cases.
        """
        from contest_core.oversight import reporting
        from contest_core.oversight.report.scope import Scope

        scope = Scope.read(start, end, product)
        return reporting.to_files(self._desk(), scope, Path(out), ProgressBar("auditing"))[1]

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
        card_reading: str | Sequence[str] = (),
        reading: str | Sequence[str] = (),
        policy: FilePath | None = None,
        product: str = "",
        process: Process | None = None,
        rivals: int | Sequence[Any] | None = None,
        allow_pickle: bool = False,
    ) -> str:
        """Add a fitted estimator, a model file, or a function that scores a DataFrame. Gives the version's name.

        A model with code of its own that another process could not import serves this `Workspace` object only.

        Args:
            model: The fitted model, its file, or the function.
            name: Of the new version.
            threshold: The chance of repayment above which the model approves.
            good_class: The model's own label for repayment.
            activate: Whether it makes the decisions from now on.
            holdout: Loans with outcomes that the model never saw.
            scores: The column of the past applications with your own scores, which the model must reproduce.
                Default: one named points or score. "none" takes none.
            cutoff: The fewest points that a scorecard approves.
            card_reading: What a scorecard leaves open, such as "higher-is-riskier" or "exact-edges".
            reading: What another model leaves open, such as "best-round" or "codes-as-blanks".
            policy: A file of knock-out rules and a band for referrals.
            product: The product that it decides.
            process: How its rivals are trained, as a file or as data.
            rivals: How many rivals to train, or fitted models that vote in their place.
            allow_pickle: Open a pickled file, which can run any code.
        """
        from contest_core.desk.models.orders import read_order

        if model is None:
            raise InputError(Text("notebook.no-model"))
        order = read_order(
            model,
            name=name,
            threshold=threshold,
            good_class=good_class,
            holdout=holdout,
            scores=scores,
            cutoff=cutoff,
            card_reading=card_reading,
            reading=reading,
            may_stay_in_memory=True,
            policy=policy,
            product=product,
            process=process,
            rivals=rivals,
            allow_pickle=allow_pickle,
        )
        return self._add(order, activate)

    def train_model(
        self,
        *,
        name: str | None = None,
        threshold: float = 0.5,
        scorecard: bool = False,
        tolerance: float | None = None,
        activate: bool = True,
        holdout: "Table | None" = None,
        cutoff: float | None = None,
        policy: FilePath | None = None,
        product: str = "",
        process: Process | None = None,
        rivals: int | None = None,
    ) -> str:
        """Train a new version, as `contest models train` does. Gives its name.

        `scorecard` trains a points table. `tolerance` is how much lower than the model's a rival's AUC may be.
        The other options are those of `add_model`.
        """
        from contest_core.desk.models.orders import read_order

        order = read_order(
            name=name,
            threshold=threshold,
            scorecard=scorecard,
            tolerance=tolerance,
            holdout=holdout,
            cutoff=cutoff,
            policy=policy,
            product=product,
            process=process,
            rivals=rivals,
        )
        return self._add(order, activate)

    def _add(self, order: "Order", activate: bool) -> str:
        from contest_core.desk.models import model_versions, new_models

        desk = self._desk()
        name, notes = new_models.add(desk, self._home.described, order)
        warn(notes, depth=4)
        if activate:
            model_versions.activate(desk, name)
        return name

    def _desk(self) -> "Desk":
        from contest_core.desk.acting import OPERATOR, Desk

        return Desk.of(self._home, OPERATOR)


def open_workspace(home: FilePath | None = None) -> Workspace:
    """Open the workspace in `home`, or `CONTEST_HOME`, or the user's data folder. An empty one holds German Credit."""
    opened = WorkspaceFolder(home)
    _ = opened.settings  # a bad file is refused now
    return Workspace(opened)


def _row_numbers(rows: Any) -> list[int]:
    is_list = isinstance(rows, Iterable) and not (isinstance(rows, str | Mapping) or hasattr(rows, "iloc"))
    numbers = list(rows) if is_list else [rows]
    if not all(isinstance(row, Integral) for row in numbers):
        raise InputError(Text("notebook.not-rows"))
    return list(map(int, numbers))


def _limits(deployment: Deployment, lock: Sequence[str], limits: Mapping[str, Mapping[str, object]]) -> dict[str, Any]:
    if not (isinstance(limits, Mapping) and all(isinstance(limit, Mapping) for limit in limits.values())):
        raise InputError(Text("notebook.not-limits"))
    merged = {deployment.schema[name].name: dict(limit) for name, limit in limits.items()}
    for name in several(lock):
        merged.setdefault(deployment.schema[name].name, {})["locked"] = True
    return merged
