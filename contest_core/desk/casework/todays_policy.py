"""A case is judged by the policy of its day. The officer should know if today's would refuse what that one approves."""

from contest_core.cases import Case
from contest_core.desk.acting import READERS, Desk, allowed
from contest_core.desk.casework import freezing, records
from contest_core.schema import Schema, Value
from contest_core.wording import Label
from contest_core.workspace.folder import WorkspaceFolder


@allowed(*READERS)
def refusals(desk: Desk, reference: str) -> list[str]:
    """The reasons of today's rules that refuse the record as it was verified, where the old decision approves it."""
    case = records.read(desk, reference)
    corrections = {claim.field: claim.value for claim in case.answered("accepted") if claim.kind == "correction"}
    if not corrections or not freezing.review(desk.workspace, case).decision.approved:
        return []
    return _refusing(desk.workspace, case, case.snapshot.record | corrections)


def _refusing(workspace: WorkspaceFolder, case: Case, record: dict[str, Value]) -> list[str]:
    today = workspace.deployment(workspace.active_for(case.snapshot.product))
    schema = today.schema
    readable = _still_readable(schema, record)
    point = schema.encode(readable)
    known = set(map(schema.column, readable))
    tests = ((rule, rule.test(schema)) for rule in today.spec.policy.refuse)
    return [Label(rule.reason) for rule, test in tests if known.issuperset(test.columns) and test.of(point) == 1]


def _still_readable(schema: Schema, record: dict[str, Value]) -> dict[str, Value]:
    """A field may have become another kind since, or have lost a level. No rule on it can then be tested."""
    readable = {}
    for field in schema.fields:
        value = record.get(field.name)
        fits = str(value) in field.codes if field.levels else not isinstance(value, str)
        if field.name in record and (value is None or fits):
            readable[field.name] = value
    return readable
