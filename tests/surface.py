"""What the user docs show of the interface, one promise to a line.

`python -m tests.surface` adds new promises to surface.txt. It drops one only if an upgrade step names it.
"""

import inspect
import json
import os
import re
import subprocess
import tempfile
from functools import cache
from pathlib import Path

import typer

import contest_core
from contest_core.cli.main import app
from contest_core.datasets import built_in
from contest_core.ui.menu import PAGES
from tests.conftest import link_models
from tests.servers import CONTEST

ROOT = Path(__file__).parents[1]
_NOT_FOR_USERS = ("architecture.md", "benchmarks.md")
PROMISED = Path(__file__).with_suffix(".txt")
_CLAIMS = "--correct duration=6 --evidence savings_status=A64 --other-evidence Promoted"
#: Between them, these fill every part of the JSON.
_RUNS = [
    ("assess", f"--row 735 {_CLAIMS}"),
    ("assess", "--row 929 --model paper-deep"),
    ("assess", "--row 30"),
    ("cases list", ""),
    ("models list", ""),
    ("fairness", "--protected age --deprived ..25 --rounds 0 --seeds 2"),
    ("recourse compare", "--toy --kind logistic --seeds 2"),
    ("recourse dynamics", "--toy --rounds 1 --seeds 2"),
    ("recourse train", "--toy --seeds 2"),
]


def python():
    for name in contest_core.__all__:
        thing = getattr(contest_core, name)
        members = {f"{name}.{n}": m for n, m in vars(thing).items() if not n.startswith("_")}
        for title, member in ({name: thing} | members).items():
            yield f"python {title}"
            if not inspect.isfunction(member):
                continue
            for at, given in enumerate(inspect.signature(member).parameters.values()):
                if given.name == "self":
                    continue
                place = f" at {at}" if given.kind is given.POSITIONAL_OR_KEYWORD else ""
                yield f"python {title}({given.replace(annotation=given.empty)}{place})"


def commands(command=None, path="contest"):
    command = command or typer.main.get_command(app)
    yield f"command {path}"
    for at, given in enumerate(command.params):
        required = " (required)" if given.required else ""
        if given.param_type_name == "argument":  # whose name no program sees
            yield f"command {path} (argument {at}){required}"
            continue
        for spelling in [*given.opts, *given.secondary_opts]:
            yield f"command {path} {spelling}{required}"
    for name, inner in getattr(command, "commands", {}).items():
        yield from commands(inner, f"{path} {name}")


def keys(value, path):
    """Field names are a lender's own, and a finding's `numbers` depend on its ground."""
    if isinstance(value, dict) and value.keys() == {"mean", "low", "high"}:
        yield f"json {path}: measure"
        return
    if isinstance(value, dict) and not path.endswith(".numbers"):
        by_field = value and value.keys() <= set(built_in().schema.names)
        for key, inner in value.items():
            if not by_field:
                yield from keys(inner, f"{path}.{key}")
            elif isinstance(inner, dict):
                yield from keys(inner, f"{path}.*")
    elif isinstance(value, list):
        for inner in value:
            yield from keys(inner, f"{path}[]")
    if value is not None:
        kind = "number" if type(value) in (int, float) else type(value).__name__
        yield f"json {path}: {kind}"


def everything(run):
    """`run` gives a command's output."""
    yield from (*python(), *commands(), *(f"page /{name}" for name in PAGES))
    run("cases", "seed", "--count", "1")
    for name, options in _RUNS:
        for line in run(*f"{name} {options} --json".split()).splitlines():
            yield from keys(json.loads(line), name)


def names(line):
    """The names that a program must write to use this part of the interface."""
    kind, _, rest = line.partition(" ")
    if kind == "python":
        member, _, parameter = rest.partition("(")
        return [member.rpartition(".")[2], *re.findall(r"\w+", parameter)[:1]]
    if kind == "command":
        return rest.partition("(")[0].split()[1:]
    if kind == "json":
        path = rest.partition(":")[0]
        return re.findall(r"\.(\w+)", path)
    return [rest]


def names_in_code(markdown):
    code = " ".join(re.findall(r"```.*?```|``.+?``|`[^`]+`", markdown, re.DOTALL))
    return set(re.findall(r"[\w-]+", code)) | set(re.findall(r"/[\w-]+", code))


@cache
def _pages():
    pages = [ROOT / "README.md", *(page for page in ROOT.glob("docs/*.md") if page.name not in _NOT_FOR_USERS)]
    return [names_in_code(page.read_text("utf-8")) for page in pages]


def is_documented(line):
    """Whether one page of the user docs shows all of its names as code."""
    return any(page.issuperset(names(line)) for page in _pages())


def has_upgrade_step(line):
    steps = re.findall(r"To upgrade:.*?(?=\n## |\Z)", (ROOT / "CHANGELOG.md").read_text("utf-8"), re.DOTALL)
    return not names_in_code(steps[0]).isdisjoint(names(line))


def promised():
    return set(PROMISED.read_text().splitlines())


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        if trained := os.environ.get("CONTEST_TEST_MODELS"):
            link_models(Path(folder), Path(trained))
        found = set(everything(lambda *words: subprocess.check_output([*CONTEST, "--home", folder, *words], text=True)))
    kept = {line for line in promised() if not has_upgrade_step(line)}
    PROMISED.write_text("".join(f"{line}\n" for line in sorted(kept | set(filter(is_documented, found)))))
