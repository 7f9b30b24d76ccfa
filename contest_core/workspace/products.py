"""A table in which each row is read for the model of its own product."""

import re
from collections import defaultdict
from dataclasses import replace

from contest_core.datasets.applicants import HEADER_WITHIN, People, read_people
from contest_core.datasets.files import Line
from contest_core.errors import InputError
from contest_core.schema.cells import as_text, excerpt
from contest_core.schema.fields import name_key
from contest_core.wording import Text
from contest_core.workspace.deployment import Deployment
from contest_core.workspace.folder import WorkspaceFolder

#: Where several fit, the earlier one counts.
HEADINGS = ("(loan|credit)?product(name|type)?", "(loan|credit)type", "productcode")
Groups = list[tuple[Deployment, People]]


def read_by_product(
    workspace: WorkspaceFolder,
    lines: list[Line],
    model: str | None = None,
    product: str | None = None,
    labels: str | None = None,
    skip_bad_rows: bool = False,
) -> Groups:
    """A model or a product that is named applies to every row."""

    def read(deployment: Deployment, part: list[Line]) -> People:
        return read_people(part, deployment.schema, deployment.fields, labels, skip_bad_rows=skip_bad_rows)

    default = workspace.chosen(model, product)
    found = _column(lines) if workspace.products else None
    if model or product or (not found and set(workspace.products.values()) <= {default.name}):
        return [(default, read(default, lines))]
    if not found:
        raise InputError(Text("workspace.which-product", products=list(workspace.products)))
    top, at = found
    rows = defaultdict[str, list[Line]](list)
    chosen = dict[str, str]()
    body = [line for line in lines[top + 1 :] if line.cells != lines[top].cells]
    for line in body:
        stated = "".join(map(as_text, line.cells[at : at + 1]))
        try:
            chosen[stated] = chosen.get(stated) or deployment_for(workspace, stated).name
        except InputError as error:
            raise InputError(
                Text("common.at", place=Text("workspace.line", line=line.number), fault=error.problems[0])
            ) from None
        rows[chosen[stated]].append(line)
    place = {line.number: str(row) for row, line in enumerate(body)}
    groups = Groups()
    for name, part in rows.items() or [(default.name, [])]:
        deployment = workspace.deployment(name)
        people = read(deployment, [*lines[: top + 1], *part])
        if not people.has_ids:
            people = replace(people, ids=[place[line] for line in people.lines])
        groups.append((deployment, people))
    return groups


def deployment_for(workspace: WorkspaceFolder, product: str) -> Deployment:
    """A model without a product decides all that have none of their own. No other may stand in."""
    deployment = workspace.deployment(workspace.active_for(product))
    products = list(workspace.products)
    if deployment.spec.product and name_key(product) != name_key(deployment.spec.product) and (product or products[1:]):
        raise InputError(
            Text("workspace.product-without-model", field="product", name=excerpt(product), products=products)
        )
    return deployment


def is_heading(name: str) -> bool:
    return any(re.fullmatch(heading, name_key(name)) for heading in HEADINGS)


def _column(lines: list[Line]) -> tuple[int, int] | None:
    """The header's place among the lines, and the product's in it."""
    for heading in HEADINGS:
        for top, line in enumerate(lines[:HEADER_WITHIN]):
            for at, cell in enumerate(line.cells):
                if re.fullmatch(heading, name_key(cell)) and sum(map(bool, line.cells)) > 2:
                    return top, at
    return None
