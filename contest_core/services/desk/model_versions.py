"""The model versions side by side, and choosing the active one."""

from typing import Any

from contest_core.datasets import built_in
from contest_core.errors import InputError
from contest_core.services.desk.access import STAFF, Desk, allowed
from contest_core.store.files import write


@allowed("admin")
def activate(desk: Desk, name: str) -> None:
    """New decisions use this model. Stored decisions and cases keep their own."""
    deployment = desk.home.deployment(name)
    if name in desk.home.guests:
        desk.home.active_guest = name
        return
    for rule in desk.home.settings.adopted_rules:
        try:
            rule.checked(deployment.schema)
        except InputError as error:
            raise InputError(f"An adopted rule does not fit model {name}. Remove it first.", *error.problems) from None
    with desk.database.writing() as connection:
        desk.log(connection, "model activated", name, deployment.model.fingerprint)
        write(desk.home.active_file, name.encode())
    desk.home.active_guest = None


@allowed(*STAFF)
def listing(desk: Desk) -> list[dict[str, Any]]:
    """Oldest first."""
    home = desk.home
    built = {name: (spec, built_in().about.title) for name, spec in built_in().about.models.items()}
    added = {n: (v.spec, v.about["title"] if v.about else built_in().about.title) for n, v in home.versions.items()}
    return [
        {"name": name, "active": name == home.active, "data": title}
        | spec.model_dump(include={"summary", "threshold", "rivals", "imported"})
        for name, (spec, title) in ((built if home.dataset is built_in() else {}) | added).items()
    ]
