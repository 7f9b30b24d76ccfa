"""Stand-ins that make tests quick and repeatable. Work that hundreds would repeat is done by the first alone."""

import random

from contest_core.store import database


def migrating_once(migrate):
    """A new SQLite database gets the dump of the first that was migrated. All others take the real way."""
    dump = []

    def quick(connection, revision=database.REVISION):
        is_new = (
            connection.dialect.name == "sqlite" and not connection.exec_driver_sql("PRAGMA schema_version").scalar()
        )
        if not (is_new and revision == database.REVISION):
            migrate(connection, revision)
        elif dump:
            for statement in dump:
                connection.exec_driver_sql(statement)
        else:
            migrate(connection)
            statements = connection.connection.driver_connection.iterdump()
            dump.extend([each for each in statements if each not in ("BEGIN TRANSACTION;", "COMMIT;")])

    return quick


def finding_examples_once(find):
    """Every visitor opens the start page. Workspaces that link to the same models have the same examples."""
    known = {}

    def quick(workspace, deployment, without_rivals):
        key = deployment.folder.resolve(), repr(deployment.spec), workspace.settings.model_dump_json(), without_rivals
        if not deployment.dataset.is_built_in:
            return find(workspace, deployment, without_rivals)
        if key not in known:
            known[key] = find.__wrapped__(workspace, deployment, without_rivals)
        return known[key]

    return quick


def class_codes():
    """In the place of `random_letters`. A class's code decides its briefs, which must be the same in every run."""
    rng = random.Random(0)
    return lambda length: "".join(rng.choices("ABCDEFGH", k=length))
