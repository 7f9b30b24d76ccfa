"""A new workspace from past loans."""

import atexit
import shutil
import tempfile
from collections.abc import Mapping, Sequence
from typing import Any, Literal

from contest_core.api.arguments import FilePath, Process, Table, several, warn
from contest_core.api.workspace import Workspace
from contest_core.progress import ProgressBar
from contest_core.schema import parse_as
from contest_core.workspace.folder import WorkspaceFolder


def create_workspace(
    loans: Table,
    *,
    target: str,
    good: object,
    model: Any = None,
    holdout: "Table | None" = None,
    rivals: int | Sequence[Any] | None = None,
    threshold: float = 0.5,
    good_class: object = None,
    scores: str | None = None,
    identifier: str | None = None,
    protected: Sequence[str] = (),
    evidence: Sequence[str] = (),
    categories: Sequence[str] = (),
    drop: Sequence[str] = (),
    bad: Sequence[object] = (),
    keep: Sequence[str] = (),
    decimal: Literal["point", "comma"] | None = None,
    derived: Sequence[str] | Mapping[str, str] = (),
    dictionary: "Table | None" = None,
    skip_bad_rows: bool = False,
    process: Process | None = None,
    cutoff: float | None = None,
    card_reading: str | Sequence[str] = (),
    reading: str | Sequence[str] = (),
    policy: FilePath | None = None,
    product: str = "",
    name: str | None = None,
    allow_pickle: bool = False,
    confirmed: bool = False,
    home: FilePath | None = None,
) -> Workspace:
    """A workspace for past loans and the model that learned from them, as `contest init` makes one.

    The options that are not listed here are those of `Workspace.add_model`.

    Args:
        loans: The past loans, as a DataFrame or a file.
        target: The column with the outcome.
        good: Its value for a loan that was repaid.
        model: Without it, Contest trains one.
        identifier: The column that names each application.
        protected: Columns that are kept for fairness checks, and from the model.
        evidence: Columns that are held back from the model, and that an applicant may bring.
        categories: Columns of digits that are levels.
        drop: Columns to leave out.
        bad: The outcome's values for a default, where it has more than two.
        keep: Columns to use although they look like leaks.
        decimal: The decimal mark, where the table leaves it open.
        derived: Fields that are worked out from others, by name and formula.
        dictionary: A table with the fields' labels and marks.
        skip_bad_rows: Warn of a row that cannot be read, and go on.
        confirmed: Confirm what can change each field, as proposed or as `dictionary` gives it.
        home: The folder to keep it in. Without one, nothing outlives the process.
    """
    from contest_core.datasets.proposal import Choices
    from contest_core.desk.models import changeability
    from contest_core.desk.models.orders import read_order
    from contest_core.desk.models.setting_up import set_up

    named = {"protected": protected, "evidence": evidence, "categories": categories, "drop": drop, "keep": keep}
    stated = {
        "target": target,
        "good": str(good),
        "bad": tuple(map(str, several(bad))),
        "identifier": identifier,
        "scores": scores,
        "decimal": decimal,
        "skip_bad_rows": skip_bad_rows,
    }
    choices = parse_as(Choices, stated | {key: tuple(several(columns)) for key, columns in named.items()})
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
    if isinstance(derived, Mapping):
        derived = [f"{field} = {formula}" for field, formula in derived.items()]
    workspace = Workspace(WorkspaceFolder(home, ProgressBar("rivals"))) if home else Workspace(_scratch_folder())
    notes: list[str] = []
    try:
        set_up(
            workspace._desk(),
            loans,
            choices,
            order,
            dictionary=dictionary,
            derived=several(derived),
            tell=notes.extend,
        )
    finally:  # a remark may explain an error
        warn(notes)
    if confirmed:
        changeability.confirm(workspace._desk())
    return workspace


def _scratch_folder() -> WorkspaceFolder:
    from contest_core.store.database import Database, sqlite_url

    path = tempfile.mkdtemp(prefix="contest-")
    atexit.register(shutil.rmtree, path, ignore_errors=True)
    folder = WorkspaceFolder(path, ProgressBar("rivals"))
    folder.database = Database(sqlite_url(folder.path / "cases.db"))  # never the one that the environment names
    return folder
