"""Read a formula's text. simpleeval walks it with formulas in place of values, so nothing in it is ever run."""

import ast
import math
import operator
import re
import warnings
from collections.abc import Callable, Sequence
from functools import partial, reduce
from itertools import pairwise
from typing import Any

import simpleeval

from contest_core.errors import InputError, unknown
from contest_core.schema.cells import Spelling, excerpt, read_cell
from contest_core.schema.fields import Field, name_key
from contest_core.schema.formula import Formula
from contest_core.schema.negation import NotInwards
from contest_core.wording import Text

MAX_LENGTH = 1000
MAX_STEPS = 2000
_ORDERS: dict[type, Any] = {ast.Lt: operator.lt, ast.LtE: operator.le, ast.Gt: operator.gt, ast.GtE: operator.ge}
_QUOTED_OR_SIGN = re.compile(
    r"""("[^"]*"|'[^']*')|`([^`]*)`|\b(and|or|not|in|if|else)\b|(<>|(?<![<>=!])=(?!=))""", re.I
)
#: A field stays itself until it is used, since what it may be compared with depends on its kind.
Part = Formula | Field | float | str | tuple[Any, ...]


def read_formula(
    text: str, fields: Sequence[Field], within: tuple[str, ...] = (), *, two_valued: bool = False
) -> Formula:
    """`within` are the derived fields whose formulas led here. The last option is that of `Field`."""
    if len(text) > MAX_LENGTH or len(within) > 10:
        raise InputError(Text("formulas.too-long"))
    reader = _Reader(fields, within)
    try:
        with warnings.catch_warnings(action="ignore"):
            tree = ast.parse(_QUOTED_OR_SIGN.sub(reader.as_python, " ".join(text.split())), mode="eval")
        if not two_valued:
            tree = NotInwards().visit(tree)
        formula = reader.amount(reader.walker.eval(text, tree.body))
    except InputError:
        raise
    except (RecursionError, MemoryError):
        raise InputError(Text("formulas.too-long")) from None
    except (SyntaxError, ValueError, TypeError, OverflowError, simpleeval.InvalidExpression):
        raise InputError(Text("formulas.unreadable", text=excerpt(text))) from None
    if not formula.columns:
        raise InputError(Text("formulas.no-field", text=excerpt(text)))
    return formula.settled()


def _number(value: float) -> Formula:
    if not math.isfinite(value):
        raise ValueError(value)
    return Formula((("number", float(value)),))


def _step(name: str, *parts: Formula, is_test: bool = False) -> Formula:
    if sum(len(part.steps) for part in parts) > MAX_STEPS:
        raise InputError(Text("formulas.too-long"))
    return Formula((*(step for part in parts for step in part.steps), (name, 0.0)), is_test)


def _test(part: Part) -> Formula:
    if not (isinstance(part, Formula) and part.is_test):
        raise InputError(Text("formulas.no-test"))
    return part


def _joined(name: str, parts: Sequence[Part]) -> Formula:
    return reduce(lambda first, second: _step(name, first, second, is_test=True), map(_test, parts))


def _not(part: Part) -> Formula:
    return _step("-", _number(1), _test(part), is_test=True)


def _equal(one: Formula, other: Formula) -> Formula:
    return _joined("min", [_step("<=", one, other, is_test=True), _step("<=", other, one, is_test=True)])


class _Reader:
    def __init__(self, fields: Sequence[Field], within: tuple[str, ...]) -> None:
        self.fields = fields
        self.within = within
        self.quoted = dict[str, str]()
        signs = {ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.Div: "/"}
        operators: dict[type, Callable[..., Part]] = {kind: partial(self.step, sign) for kind, sign in signs.items()}
        operators |= {ast.Pow: self.power, ast.Not: _not, ast.USub: self.negated}
        functions: dict[str, Callable[..., Part]] = {
            "min": lambda first, second, *more: reduce(
                partial(self.step, "min"), more, self.step("min", first, second)
            ),
            "max": lambda first, second, *more: reduce(
                partial(self.step, "max"), more, self.step("max", first, second)
            ),
            "abs": lambda part: self.step("max", part, self.negated(part)),
            "log": lambda part: self.step("log", part),
            "sqrt": lambda part: self.power(part, 0.5),
            "round": self.rounded,
            "blank": self.is_blank,
            "fill": lambda part, other: self.step("if", self.is_blank(part), other, part),
        }
        functions |= {name.upper(): function for name, function in functions.items()}
        self.walker = walker = simpleeval.SimpleEval(operators, functions)
        walk = partial(walker.eval, "")
        kept: dict[type, Any] = {k: walker.nodes[k] for k in (ast.Constant, ast.BinOp, ast.UnaryOp, ast.Call)}
        own: dict[type, Any] = {
            ast.Name: lambda node: self.field(node.id),
            ast.BoolOp: lambda node: _joined("min" if type(node.op) is ast.And else "max", [*map(walk, node.values)]),
            ast.IfExp: lambda node: self.step("if", _test(walk(node.test)), walk(node.body), walk(node.orelse)),
            ast.Compare: lambda node: self.chain(node.ops, [*map(walk, [node.left, *node.comparators])]),
            **dict.fromkeys((ast.List, ast.Tuple), lambda node: tuple(map(walk, node.elts))),
        }
        walker.nodes = kept | own

    def as_python(self, found: re.Match[str]) -> str:
        """`AND`, `=` and `<>` as SQL has them, and a name in backticks."""
        if found[2] is not None:
            name = f"_{len(self.quoted)}_"
            self.quoted[name] = found[2]
            return name
        return found[1] or {"=": "==", "<>": "!="}.get(found[0], found[0].lower())

    def field(self, name: str) -> Field:
        name = self.quoted.get(name, name)
        if found := next((field for field in self.fields if name_key(field.name) == name_key(name)), None):
            return found
        raise unknown("field", excerpt(name), [field.name for field in self.fields])

    def stored(self, field: Field) -> Formula:
        return Formula((("field", [other.name for other in self.fields].index(field.name)),))

    def amount(self, part: Part) -> Formula:
        if isinstance(part, Field):
            if part.levels:
                raise InputError(Text("formulas.levels", name=part.name, example=part.codes[0]))
            if part.name in self.within:
                raise InputError(Text("formulas.circle", name=part.name))
            if part.formula:
                within = (*self.within, part.name)
                return read_formula(part.formula, self.fields, within, two_valued=part.two_valued)
            return reduce(partial(_step, "unless"), map(_number, part.kept_codes), self.stored(part))
        if isinstance(part, Formula):
            return part
        if type(part) not in (int, float):
            raise TypeError(part)
        return _number(part)  # type: ignore[arg-type]

    def step(self, name: str, *parts: Part) -> Formula:
        return _step(name, *map(self.amount, parts))

    def negated(self, part: Part) -> Part:
        if isinstance(part, int | float):
            return -part
        return self.step("-", 0, part)

    def power(self, base: Part, power: Part) -> Formula:
        if not isinstance(power, int | float) or not 0 < abs(power) <= 1000:
            raise InputError(Text("formulas.power"))
        raised = self.step("**", base, abs(power))
        if power > 0:
            return raised
        return self.step("/", 1, raised)

    def rounded(self, part: Part, digits: int = 0) -> Formula:
        """Halves go up."""
        if not isinstance(digits, int) or not 0 <= digits <= 9:
            raise ValueError(digits)
        scale = 10.0**digits
        units = self.step("*", part, scale).settled()
        return self.step("/", self.step("floor", self.step("+", units, 0.5)), scale)

    def is_blank(self, part: Part) -> Formula:
        if isinstance(part, Field) and part.levels:
            return _step("blank", self.stored(part), is_test=True)
        return _step("blank", self.amount(part), is_test=True)

    def chain(self, signs: Sequence[ast.cmpop], parts: Sequence[Part]) -> Formula:
        return _joined("min", [self.compared(type(s), *pair) for s, pair in zip(signs, pairwise(parts), strict=True)])

    def compared(self, sign: type, left: Part, right: Part) -> Formula:
        if sign is ast.Gt:
            return self.ordered(ast.Lt, right, left)
        if sign is ast.GtE:
            return self.ordered(ast.LtE, right, left)
        if sign in _ORDERS:
            return self.ordered(sign, left, right)
        if isinstance(left, int | float | str):
            left, right = right, left
        if sign in (ast.Is, ast.IsNot) or (isinstance(right, tuple) and sign in (ast.Eq, ast.NotEq)):
            raise TypeError(sign)
        listed = right if isinstance(right, tuple) else (right,)
        among = _joined("max", [self.same(left, each) for each in listed])
        if sign in (ast.Eq, ast.In):
            return among
        blanks = []
        for side in (left, right):
            if isinstance(side, Field) and not side.formula:
                blanks.append(_step("blank", self.stored(side), is_test=True))
            elif isinstance(side, Field | Formula):
                blanks.append(self.is_blank(side))
        return _not(_joined("max", [among, *blanks]))

    def same(self, left: Part, right: Part) -> Formula:
        if isinstance(left, Field) and left.levels and isinstance(right, int | float | str):
            if (code := read_cell(left, right, Spelling(("",)))) is None:
                raise TypeError(right)
            return _equal(self.stored(left), _number(left.encode(code)))
        if isinstance(left, Field) and isinstance(right, int | float) and right in left.kept_codes:
            return _equal(self.stored(left), _number(right))
        if isinstance(left, Field) and right in left.special_codes:
            raise InputError(Text("formulas.code-is-blank", name=left.name, code=right))
        return _equal(self.amount(left).settled(), self.amount(right).settled())

    def ordered(self, sign: type, left: Part, right: Part) -> Formula:
        """Levels go by their codes if those are numbers, and else by their order."""
        field = next((side for side in (left, right) if isinstance(side, Field) and side.levels), None)
        other = right if field is left else left
        if field and isinstance(other, int | float) and all(re.fullmatch(r"-?\d+(\.\d+)?", c) for c in field.codes):
            ranks = [float(code) for code in field.codes]
            limit = float(other)
        elif field and isinstance(other, str) and field.has_order:
            ranks = list(range(len(field.codes)))
            limit = field.encode(read_cell(field, other, Spelling(("",))))
        else:
            sides = (self.amount(side).settled() for side in (left, right))
            return _step("<" if sign is ast.Lt else "<=", *sides, is_test=True)
        if field is left:
            holds = [_ORDERS[sign](rank, limit) for rank in ranks]
        else:
            holds = [_ORDERS[sign](limit, rank) for rank in ranks]
        places = [place for place, met in enumerate(holds) if met] or [-1]
        return _joined("max", [_equal(self.stored(field), _number(place)) for place in places])
