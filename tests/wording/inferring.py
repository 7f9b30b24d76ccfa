"""Ask mypy which values an expression can have. It checks again only what has changed since the last time."""

import hashlib
import json
import shutil
from pathlib import Path

from filelock import FileLock
from mypy import build, nodes, types
from mypy.modulefinder import BuildSource
from mypy.options import Options
from mypy.server.subexpr import get_subexpressions


def position(line, column, end_line, end_column):
    return f"{line}:{column}-{end_line}:{end_column}"


def inferred(root, paths):
    """By file and `position`, what is known of each expression of a finite type.

    "values" lists how an f-string can write the expression, and "items" how it can write what a loop over it yields.
    """
    version = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:12]
    folder = root / ".mypy_cache" / f"wording-{version}"
    folder.mkdir(parents=True, exist_ok=True)
    saved = folder / "values.json"
    with FileLock(folder / "lock"):
        known = {}
        if saved.exists():
            known = json.loads(saved.read_text("utf-8"))
            saved.unlink()  # so that an interrupted run is followed by a whole one
        else:
            shutil.rmtree(folder / "mypy", ignore_errors=True)
        known |= _checked(root, paths, folder / "mypy")
        folder.joinpath("values.new").write_text(json.dumps(known), "utf-8")
        folder.joinpath("values.new").rename(saved)
    return known


def _checked(root, paths, cache):
    options = Options()
    options.cache_dir = str(cache)
    options.export_types = True
    options.preserve_asts = True
    options.ignore_missing_imports = True
    options.native_parser = False  # positions must be those of `ast`
    options.python_executable = None  # reading the installed libraries would take most of the time
    modules = {path.removesuffix(".py").removesuffix("/__init__").replace("/", "."): path for path in paths}
    result = build.build([BuildSource(str(root / path), name) for name, path in modules.items()], options)
    return {
        path: _finite(result.files[name], result.types)
        for name, path in modules.items()
        if name in result.manager.rechecked_modules
    }


def _finite(tree, type_of):
    found = {}
    for node in get_subexpressions(tree):
        if node in type_of and not isinstance(node, nodes.StrExpr):
            facts = {"values": _values(type_of[node]), "items": _items(node, type_of[node])}
            if facts["values"] or facts["items"]:
                found[position(node.line, node.column, node.end_line, node.end_column)] = facts
    return found


def _values(kind):
    """None if there is no end to them."""
    match types.get_proper_type(kind):
        case types.UnionType(items=members):
            return _all([_values(member) for member in members])
        case types.LiteralType() as literal if literal.is_enum_literal():
            return _member(literal.fallback.type, literal.value)
        case types.LiteralType(value=value):
            return [str(value)]
        case types.NoneType():
            return ["None"]
        case types.Instance() as instance if instance.last_known_value:
            return _values(instance.last_known_value)
        case types.Instance(type=info) if info.is_enum:
            return _all([_member(info, name) for name in info.enum_members])
        case types.Instance(type=info) if info.fullname == "builtins.bool":
            return ["True", "False"]
    return None


def _items(node, kind):
    """mypy keeps no type for what `get_args` gives, so that is read from its argument."""
    match node:
        case nodes.CallExpr(
            callee=nodes.RefExpr(fullname="typing.get_args"), args=[nodes.RefExpr(node=nodes.TypeAlias() as alias)]
        ):
            return _values(alias.target)
    kind = types.get_proper_type(kind)
    if isinstance(kind, types.TupleType):
        return _all([_values(item) for item in kind.items])
    return None


def _member(enum, name):
    """Only a `StrEnum` and an `IntEnum` are written as their values."""
    if not (enum.has_base("enum.StrEnum") or enum.has_base("enum.IntEnum")):
        return [f"{enum.name}.{name}"]
    value = types.get_proper_type(enum[name].type)
    if isinstance(value, types.Instance) and value.type.fullname == "enum.auto":
        return [name.lower()] if enum.has_base("enum.StrEnum") else None
    if isinstance(value, types.Instance) and value.last_known_value:
        return _values(value.last_known_value)
    return None


def _all(choices):
    if None in choices:
        return None
    return sorted({value for choice in choices for value in choice})
