"""A lender's own table of past applications, and its description."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

from contest_core.datasets import Dataset, Description, deriving, dictionary, load_dataset, naming, translations
from contest_core.datasets.dataset import draw_split
from contest_core.datasets.lines import Line
from contest_core.datasets.proposal import Proposal
from contest_core.desk.acting import Desk, allowed
from contest_core.errors import InputError
from contest_core.reports.spreadsheet import csv_bytes
from contest_core.store.files import write
from contest_core.wording import Text
from contest_core.workspace import rewording
from contest_core.workspace.inheritance import OF_ITS_KIND, inherited


@allowed("admin")
@contextmanager
def taking(
    desk: Desk,
    proposal: Proposal,
    words: list[Line] | None = None,
    tell: Callable[[list[str]], object] | None = None,
    derived: Sequence[str] = (),
    adapt: Callable[[Dataset], Dataset] | None = None,
) -> Iterator[Dataset]:
    """The proposed data set. It becomes the workspace's if the block ends well, and else leaves no trace.

    `words` is a data dictionary, which goes before any earlier wording. `tell` is given all remarks.
    Without `derived`, the latest formulas stay if they fit the new table. `adapt` has the last word on how it is read.
    """
    desk.require_private()
    if tell:
        tell(list(proposal.notes))
    workspace = desk.workspace
    path = desk.workspace.data / proposal.about.rows
    new = [] if path.exists() else [path, path.with_suffix(".split")]
    if new:
        write(new[1], draw_split(proposal.repaid).encode())
        write(path, proposal.rows)
    try:
        earlier = workspace.descriptions
        about, told = _deriving(proposal.about, derived, earlier, workspace.data)
        if earlier:
            about = inherited(replace(proposal, about=about), earlier, workspace.data)
        notes: list[str] = []
        translated: translations.Translations = {}
        if words:
            about, notes, translated = _worded(about, words)
        if tell:
            tell([*told, *notes])
        dataset = load_dataset(about.model_dump(), workspace.data)
        if adapt:
            dataset = adapt(dataset)
        yield dataset
    except BaseException:
        if not any(version.about and version.about["rows"] == path.name for version in workspace.versions.values()):
            for file in new:
                file.unlink()
        raise
    describe(desk, dataset.about.as_toml())
    _keep(desk, translated)


def _deriving(
    about: Description, lines: Sequence[str], earlier: Sequence[Description], folder: Path
) -> tuple[Description, list[str]]:
    if lines:
        return deriving.with_formulas(about, lines, folder)
    former = [line for last in earlier[-1:] for line in deriving.stated(last)]
    try:
        if former:
            return deriving.with_formulas(about, former, folder)
        return (about, [])
    except InputError as error:
        return about, [Text("formulas.left-behind", faults=error.problems)]


@allowed("admin")
def derive(desk: Desk, lines: Sequence[str]) -> list[str]:
    """These derived fields and no others, from the next model on. Gives what the lender should know."""
    about, notes = deriving.with_formulas(_own(desk), lines, desk.workspace.data)
    describe(desk, about.as_toml())
    return notes


@allowed("admin")
def describe(desk: Desk, text: str, action: str = "data described", detail: str = "") -> None:
    """Replace `dataset.toml`, if the text fits the rows. The one before it is kept. The log gets `action`."""
    workspace = desk.workspace
    dataset = workspace.checked(text.encode())
    _ = workspace.descriptions  # takes note of an edit by hand
    with desk.database.writing() as connection:
        desk.log(connection, action, dataset.about.rows, detail)
        if workspace.description.exists():
            write(workspace.data / "dataset-before.toml", workspace.description.read_bytes())
        write(workspace.description, text.encode())


@allowed("admin")
def apply_dictionary(desk: Desk, lines: list[Line]) -> tuple[int, list[str]]:
    """All of it or nothing. Gives the number of fields that it changed, and what the lender should check."""
    about = _own(desk)
    new, notes, translated = _worded(about, lines)
    notes += _keep(desk, translated)
    if new != about:
        describe(desk, new.as_toml())
    return sum(field != old for field, old in zip(new.fields, about.fields, strict=True)), notes


@allowed("admin")
def dictionary_csv(desk: Desk) -> bytes:
    return csv_bytes(translations.widened(dictionary.as_rows(_own(desk)), _reasons(desk), _translated(desk)))


def _worded(about: Description, lines: list[Line]) -> tuple[Description, list[str], translations.Translations]:
    plain, translated = translations.split(lines, about)
    only_translates = translated and max(len(line.cells) for line in plain) == 1
    if only_translates:
        return about, [], translated
    about, notes = dictionary.applied(about, plain)
    return about, notes, translated


def _reasons(desk: Desk) -> list[str]:
    return list(dict.fromkeys(r.reason for v in desk.workspace.versions.values() for r in v.spec.policy.refuse))


def _translated(desk: Desk) -> translations.Translations:
    path = desk.workspace.translations
    if path.exists():
        return json.loads(path.read_bytes())
    return {}


def _keep(desk: Desk, new: translations.Translations) -> list[str]:
    if not new:
        return []
    known = _translated(desk)
    write(desk.workspace.translations, json.dumps(known | {c: known.get(c, {}) | new[c] for c in new}).encode())
    desk.workspace.use_wording()
    return [Text("dictionary.translated", n=sum(map(len, new.values())))]


def _own(desk: Desk) -> Description:
    if not desk.workspace.description.exists():
        raise InputError(Text("tables.built-in-is-fixed"))
    return desk.workspace.described.about


@allowed("admin")
def change_field(desk: Desk, name: str, changes: Mapping[str, Any]) -> None:
    """A rule that a new kind does not fit goes with the change. With the old kind, all that went comes back."""
    workspace = desk.workspace
    about = _own(desk)

    def changed(changes: Mapping[str, Any]) -> Description:
        data = about.model_dump()
        data["fields"] = [field | changes if field["name"] == name else field for field in data["fields"]]
        return load_dataset(data, workspace.data).about

    if "kind" not in changes:
        if clashes := naming.clashes(new := changed(changes), about):
            raise InputError(*clashes.values())
        describe(desk, new.as_toml())
        return
    same_table = [old for old in workspace.descriptions if old.rows == about.rows]
    former = [(old, f) for old in same_table for f in old.fields if f.name == name]
    alike = [field for _, field in former if bool(field.levels) == (changes["kind"] != "number")]
    restored: dict[str, Any] = {"change_to": None}
    if alike:
        restored = alike[-1].model_dump(include=OF_ITS_KIND)
    new = changed(restored | dict(changes))
    lost = next((old.rules for old, field in reversed(former) if field.kind == changes["kind"]), ())
    rules = rewording.rules_from(about, new.model_copy(update={"rules": lost}))
    describe(desk, new.model_copy(update={"rules": rules}).as_toml())
