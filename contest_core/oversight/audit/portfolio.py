"""Whom an audit covers, in chunks, and the rows that its saved chunks give."""

import hashlib
import heapq
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.metadata import version
from pathlib import Path
from typing import Any, Literal

from contest_core.cases.history import Standing
from contest_core.oversight.audit.measures import Applications, Auditor
from contest_core.wording import Text

CHUNK = 100
_PACKAGE = Path(__file__).parents[2]
Result = list[dict[str, Any]]
#: A person's group, and their place in it.
Place = tuple[int, int]
#: Whoever is not in it is undisputed.
Standings = Mapping[Place, Standing]


@cache
def code_digest() -> str:
    """Of the code that computes a result. A version number would miss an installation from a later commit."""
    digest = hashlib.sha256(repr([version(name) for name in ("numpy", "scikit-learn")]).encode())
    for path in sorted(_PACKAGE.rglob("*.py")):
        digest.update(path.read_bytes())
    return digest.hexdigest()


@dataclass(frozen=True, eq=False)
class Portfolio:
    """People to audit, grouped by the model and threshold that decided them."""

    groups: Sequence[tuple[Auditor, Applications]]
    source: Literal["table", "stored", "test-rows"]

    def __len__(self) -> int:
        return sum(len(people) for _, people in self.groups)

    @property
    def test_rows(self) -> bool:
        return self.source == "test-rows"

    @cached_property
    def key(self) -> str:
        """Changes with anything that a result depends on."""
        digest = hashlib.sha256(code_digest().encode())
        for auditor, people in self.groups:
            parts = [auditor.key, people.ids, people.given, people.recorded]
            digest.update(repr(parts).encode() + people.rows.tobytes())
        return digest.hexdigest()[:16]

    @cached_property
    def chunks(self) -> list[Place]:
        """Where each chunk starts."""
        return [(at, start) for at, (_, people) in enumerate(self.groups) for start in range(0, len(people), CHUNK)]

    @cached_property
    def products(self) -> list[str]:
        return sorted({name for _, people in self.groups for name in people.products if name})

    def count(self, product: str = "") -> int:
        if not product:
            return len(self)
        return sum(people.products.count(product) for _, people in self.groups)

    def auditors_of(self, product: str = "") -> list[Auditor]:
        return [auditor for auditor, people in self.groups if not product or product in people.products]

    @property
    def auditors(self) -> list[Auditor]:
        return self.auditors_of()

    def cautions(self, product: str = "") -> list[str]:
        """For each model whose rivals cannot stand for it, why."""
        unlike = {each.deployment.name: each.unlike for each in self.auditors_of(product) if each.unlike}
        return [Text("audit.rivals-unlike", model=name, why=why) for name, why in unlike.items()]

    def people(self, chunk: int) -> Applications:
        group, start = self.chunks[chunk]
        return self.groups[group][1].part(slice(start, start + CHUNK))

    def path(self, folder: Path, chunk: int) -> Path:
        return folder / f"{self.key}-{chunk:06d}.json"

    def missing(self, folder: Path) -> list[int]:
        return [chunk for chunk in range(len(self.chunks)) if not self.path(folder, chunk).exists()]

    def result(self, folder: Path, chunk: int, standings: Standings) -> Result:
        """The saved rows, with all that may change while they are kept: words, names and standing."""
        group, start = self.chunks[chunk]
        auditor, people = self.groups[group]
        rules = [rule.words(auditor.deployment.schema) for rule in auditor.rules]
        rows = json.loads(self.path(folder, chunk).read_bytes())
        for at, row in enumerate(rows, start):
            row["broken"] = [rules[number] for number in row["broken"]]
            row["conflicts"] = json.dumps(row["broken"], ensure_ascii=False)
            row["unsettled"] = json.dumps([rules[number] for number in row["unsettled"]], ensure_ascii=False)
            row["at"] = (group, at)
            row["model_name"] = auditor.deployment.name
            row["product"] = people.products[at]
            row["standing"] = standings.get((group, at), Standing.UNDISPUTED).value
        return rows

    def rows(self, folder: Path, standings: Standings) -> Iterator[dict[str, Any]]:
        """In the order in which the people were given. Only one chunk of each group is in memory."""

        def of_group(group: int) -> Iterator[dict[str, Any]]:
            for chunk, (own, _) in enumerate(self.chunks):
                if own == group:
                    yield from self.result(folder, chunk, standings)

        def line(row: dict[str, Any]) -> int:
            group, at = row["at"]
            return self.groups[group][1].lines[at]

        return heapq.merge(*map(of_group, range(len(self.groups))), key=line)
