"""Pages, pictures, papers, commands and routes show an account. None compares a score, ranks reasons or judges."""

import ast
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
SURFACES = ["pages", *(f"contest_core/{name}" for name in ("ui", "drawing", "reports", "cli", "web"))]
#: What decides, and what only a decider needs to ask.
JUDGING = {"approves", "judge", "conflict", "rule_finding", "findings_of", "outvotes", "effects_of"}
FACTS = {"memorised", "unlike", "passes", "overturns", "contradicts", "is_ground", "overrules"}
QUANTITIES = {"probability_good", "threshold", "effect", "effects", "weight", "weights", "dissent"}
ORDERS = (ast.Lt, ast.LtE, ast.Gt, ast.GtE)


def quantities_in(node):
    names = {part.attr for part in ast.walk(node) if isinstance(part, ast.Attribute)}
    keys = {part.slice.value for part in ast.walk(node) if isinstance(getattr(part, "slice", None), ast.Constant)}
    return QUANTITIES & (names | keys)


def decides(node):
    match node:
        case ast.ImportFrom(names=names):
            return any(alias.name in JUDGING for alias in names)
        case ast.Attribute(value=ast.Name(id="phrases")):
            return False
        case ast.Attribute(attr=attr):
            return attr in FACTS
        case ast.Compare(ops=ops):
            return any(isinstance(op, ORDERS) for op in ops) and bool(quantities_in(node))
        case ast.Call(func=ast.Name(id="sorted")):
            return bool(quantities_in(node))
    return False


def faults(source):
    return [ast.unparse(node) for node in ast.walk(ast.parse(source)) if decides(node)]


@pytest.mark.parametrize("surface", SURFACES)
def test_no_surface_decides(surface):
    found = {path.relative_to(ROOT).as_posix(): faults(path.read_text()) for path in (ROOT / surface).rglob("*.py")}
    assert {name: each for name, each in found.items() if each} == {}


@pytest.mark.parametrize(
    "source",
    [
        "decision.probability_good > decision.threshold",
        "abs(reason['effect']) >= 0.005",
        "sorted(reasons, key=lambda reason: reason.effect)",
        "inquiry.memorised or inquiry.vote.unlike",
        "from contest_core.grounds.judging import conflict",
    ],
)
def test_each_way_of_deciding_is_noticed(source):
    assert faults(source)
