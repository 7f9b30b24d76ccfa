"""Each `Text(...)` in the source, and the codes that it can make.

`python -m tests.wording.uses` lists the placeholders whose types do not say which codes those are.
"""

import ast
import re
from copy import copy
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import product
from pathlib import Path

from tests.wording.inferring import inferred, position

ROOT = Path(__file__).parents[2]
FUNCTIONS = (ast.FunctionDef, ast.AsyncFunctionDef)
COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)


@dataclass(frozen=True)
class Use:
    path: str
    line: int
    #: The names of its values, or None if they are unpacked.
    given: frozenset[str] | None
    #: For each piece of the code, how it can read, or None if its type does not say.
    pieces: tuple[tuple[str, ...] | None, ...]
    #: The source of the pieces whose type does not say.
    untyped: tuple[str, ...]

    @property
    def place(self):
        return f"{self.path}:{self.line}"

    @property
    def has_variants(self):
        return len(self.codes) > 1

    @cached_property
    def codes(self):
        """Empty if a piece is untyped."""
        return [] if self.untyped else ["".join(choice) for choice in product(*self.pieces)]

    @cached_property
    def pattern(self):
        choices = ["|".join(map(re.escape, piece)) if piece else r"[\w-]+" for piece in self.pieces]
        return re.compile("".join(f"(?:{choice})" for choice in choices))


def paths(root):
    found = [*root.glob("app.py"), *root.glob("contest_core/**/*.py"), *root.glob("pages/**/*.py")]
    return sorted(path.relative_to(root).as_posix() for path in found)


@cache
def sources(root=ROOT):
    """The files that can make a `Text`."""
    texts = {path: (root / path).read_text("utf-8") for path in paths(root)}
    trees = {path: ast.parse(text) for path, text in texts.items() if re.search(r"\bText\(", text)}
    return {path: tree for path, tree in trees.items() if path.endswith("wording/text.py") or _imports_text(tree)}


@cache
def uses(root=ROOT):
    known = inferred(root, paths(root))
    found = []
    for path, tree in sources(root).items():
        for call, around in _calls(tree, ()):
            found += _uses(path, call, around, known[path])
    return found


def makers(codes, root=ROOT):
    """For each of these codes, the uses that can make it."""
    found = {code: [] for code in codes}
    for use in uses(root):
        made = filter(use.pattern.fullmatch, found) if use.untyped else use.codes
        for code in made:
            if code in found:
                found[code].append(use)
    return found


def missing(codes, root=ROOT):
    """Each use with each code of its own that is not among these. An untyped use needs one that fits its pattern."""
    found = []
    for use in uses(root):
        found += [(use, code) for code in use.codes if code not in codes]
        if use.untyped and not any(map(use.pattern.fullmatch, codes)):
            found.append((use, use.pattern.pattern))
    return found


def untyped(root=ROOT):
    """Each placeholder whose type does not list its values, by file and line."""
    return list(dict.fromkeys(f"{use.place}: {source}" for use in uses(root) for source in use.untyped))


def _imports_text(tree):
    imports = (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom) and "wording" in (node.module or ""))
    return any(alias.name == "Text" for node in imports for alias in node.names)


def _calls(node, around):
    """Each with the nodes around it, the outermost first."""
    if isinstance(node, ast.Call) and getattr(node.func, "id", "") == "Text":
        yield node, around
    around = (*around, node)
    for child in ast.iter_child_nodes(node):
        yield from _calls(child, around)


def _uses(path, call, around, known):
    if path.endswith("wording/text.py") and isinstance(call.args[0], ast.Name):  # it reads a stored code
        return
    names = frozenset(keyword.arg for keyword in call.keywords)
    given = None if None in names else names
    for code in _branches(call.args[0], around):
        parts = _parts(code)
        assert parts, f"{path}:{call.lineno}: a code is written out where it is used"
        pieces = tuple(_values(part, around, known) for part in parts)
        untyped = tuple(ast.unparse(part) for part, piece in zip(parts, pieces, strict=True) if piece is None)
        yield Use(path, call.lineno, given, pieces, untyped)


def _branches(node, around):
    """Each code that the expression can be. A variable can be whatever its function assigns to it."""
    if isinstance(node, ast.IfExp):
        return _branches(node.body, around) + _branches(node.orelse, around)
    if isinstance(node, ast.Name) and (assigned := _local_values(node.id, around)):
        return [code for value in assigned for code in _branches(value, ())]
    return [node]


def _local_values(name, around):
    functions = [node for node in around if isinstance(node, ast.FunctionDef)]
    if not functions or name in [
        argument.arg for argument in ast.walk(functions[-1].args) if type(argument) is ast.arg
    ]:
        return []
    assignments = (node for node in ast.walk(functions[-1]) if isinstance(node, ast.Assign))
    return [node.value for node in assignments if ast.unparse(node.targets[0]) == name]


def _parts(code):
    if isinstance(code, ast.Constant):
        return [code]
    if isinstance(code, ast.JoinedStr):
        return [_placeholder(part) if isinstance(part, ast.FormattedValue) else part for part in code.values]
    return []


def _placeholder(part):
    """Its expression, at the position where mypy has it."""
    expression = copy(part.value)
    expression.lineno = part.lineno
    expression.col_offset = part.col_offset
    return expression


def _values(node, around, known):
    """How an f-string can write this expression, or None if that is not known."""
    if isinstance(node, ast.Constant):
        return (str(node.value),)
    if values := _fact(node, "values", known):
        return values
    if isinstance(node, ast.IfExp):
        return _either([_values(branch, around, known) for branch in _branches(node)])
    if isinstance(node, ast.BoolOp) and isinstance(node.op, ast.Or):
        either = _either([_values(operand, around, known) for operand in node.values])
        return either and tuple(value for value in either if value not in ("", "None"))
    if isinstance(node, ast.Name):
        return _bound(node.id, around, known)
    return None


def _bound(name, around, known):
    """mypy takes a name for a `str` after `way = "up"` or `for way in ("up", "down")`, so these are read here."""
    for scope in reversed(around):
        if isinstance(scope, COMPREHENSIONS):
            for loop in scope.generators:
                if _bindings(name, loop.target):
                    return _fact(loop.iter, "items", known) if isinstance(loop.target, ast.Name) else None
        elif isinstance(scope, (*FUNCTIONS, ast.Lambda)) and (bindings := _bindings(name, scope)):
            assigned = _assigned(scope, known, bindings)
            return _either([assigned.get(binding) for binding in bindings])
    return None


def _bindings(name, scope):
    """Each node in this scope that gives the name a value."""
    found = []
    for node in ast.walk(scope):
        stored = isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store) and node.id == name
        captured = isinstance(node, ast.MatchAs | ast.MatchStar) and node.name == name
        if stored or captured or (isinstance(node, ast.arg) and node.arg == name):
            found.append(node)
    return found


def _assigned(scope, known, bindings):
    found = {}
    for node in ast.walk(scope):
        if isinstance(node, ast.For) and node.target in bindings:
            found[node.target] = _fact(node.iter, "items", known)
        elif isinstance(node, ast.Assign) and node.targets[0] in bindings:
            found[node.targets[0]] = _values(node.value, (), known)
    return found


def _fact(node, which, known):
    facts = known.get(position(node.lineno, node.col_offset, node.end_lineno, node.end_col_offset), {})
    return tuple(facts.get(which) or ()) or None


def _either(choices):
    if None in choices:
        return None
    return tuple(sorted({value for choice in choices for value in choice}))


if __name__ == "__main__":
    for fault in untyped():
        print(fault)
