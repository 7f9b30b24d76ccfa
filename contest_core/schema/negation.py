"""Move each `not` of a formula into its comparisons, so that `not (a >= 12)` is `a < 12`, on a blank too."""

import ast
from itertools import pairwise

_PAIRS = [(ast.Lt, ast.GtE), (ast.Gt, ast.LtE), (ast.Eq, ast.NotEq), (ast.In, ast.NotIn), (ast.Is, ast.IsNot)]
_OPPOSITES: dict[type[ast.cmpop], type[ast.cmpop]] = {**dict(_PAIRS), **{other: one for one, other in _PAIRS}}


class NotInwards(ast.NodeTransformer):
    def visit_UnaryOp(self, node: ast.UnaryOp) -> ast.expr:
        self.generic_visit(node)
        return _opposite(node.operand) if isinstance(node.op, ast.Not) else node


def _opposite(test: ast.expr) -> ast.expr:
    match test:
        case ast.BoolOp(op=ast.And()):
            return ast.BoolOp(ast.Or(), list(map(_opposite, test.values)))
        case ast.BoolOp():
            return ast.BoolOp(ast.And(), list(map(_opposite, test.values)))
        case ast.Compare():
            links = zip(test.ops, pairwise([test.left, *test.comparators]), strict=True)
            opposites: list[ast.expr] = [
                ast.Compare(left, [_OPPOSITES[type(sign)]()], [right]) for sign, (left, right) in links
            ]
            return ast.BoolOp(ast.Or(), opposites)
    return ast.UnaryOp(ast.Not(), test)
