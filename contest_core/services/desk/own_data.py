"""A lender's own table of past applications, and its description."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from contest_core.datasets import Dataset, Description, load_dataset
from contest_core.datasets.dataset import draw_split
from contest_core.datasets.description import read_toml
from contest_core.datasets.proposal import Proposal
from contest_core.errors import InputError
from contest_core.rules import read_rules
from contest_core.services.desk.access import Desk, allowed
from contest_core.store.files import write

_WORDING = {"label", "unit", "more", "less", "note", "protected", "relevant", "change", "use"}


@allowed("admin")
@contextmanager
def taking(desk: Desk, proposal: Proposal) -> Iterator[Dataset]:
    """The proposed data set. It becomes the workspace's if the block ends well, and else leaves no trace."""
    desk.require_private()
    home, path = desk.home, desk.home.data / proposal.about.rows
    new = [] if path.exists() else [path, path.with_suffix(".split")]
    if new:
        write(new[1], draw_split(proposal.repaid).encode())
        write(path, proposal.rows)
    try:
        about = _reworded(proposal.about, home.described.about if home.description.exists() else None)
        yield (dataset := load_dataset(about.model_dump(), home.data))
    except BaseException:
        if not any(version.about and version.about["rows"] == path.name for version in home.versions.values()):
            for file in new:
                file.unlink()
        raise
    describe(desk, dataset.about.as_toml())


def _reworded(new: Description, old: Description | None) -> Description:
    """What the lender wrote about the same fields before is kept."""
    if old is None or [field.name for field in old.fields] != [field.name for field in new.fields]:
        return new
    fields = []
    for field, before in zip(new.fields, old.fields, strict=True):
        if set(field.codes) <= set(before.codes) and bool(field.levels) == bool(before.levels):
            kept = {name: getattr(before, name) for name in (*_WORDING, "kind", "levels")}
            stated = {"protected": field.protected or before.protected} | (
                {} if field.use == "model" else {"use": field.use}
            )
            field = field.model_copy(update=kept | stated)
        fields.append(field)
    same_kinds = [field.kind for field in fields] == [field.kind for field in old.fields]
    return new.model_copy(update={"fields": tuple(fields)} | ({"rules": old.rules} if same_kinds else {}))


@allowed("admin")
def describe(desk: Desk, text: str) -> None:
    """Replace `dataset.toml`, if the text fits the rows. The one before it is kept."""
    home = desk.home
    dataset = load_dataset(read_toml(text.encode(), home.description.name), home.data)
    read_rules(dataset.about.rules, dataset.schema)
    with desk.database.writing() as connection:
        desk.log(connection, "data described", dataset.about.rows)
        if home.description.exists():
            write(home.data / "dataset-before.toml", home.description.read_bytes())
        write(home.description, text.encode())


@allowed("admin")
def change_field(desk: Desk, name: str, changes: Mapping[str, Any]) -> None:
    """A rule that the field no longer fits goes with the change."""
    about = desk.home.described.about
    if not desk.home.description.exists():
        raise InputError("The built-in data set cannot be changed.")
    data = about.model_dump()
    data["fields"] = [field | changes if field["name"] == name else field for field in data["fields"]]
    if changes.get("kind") == "unordered":
        data["rules"] = [rule for rule in about.rules if rule.get("field") != name]
    describe(desk, load_dataset(data, desk.home.data).about.as_toml())
