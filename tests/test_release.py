"""The files that a release is made of agree with each other."""

import re
import tomllib
from pathlib import Path

import pytest
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name
from packaging.version import Version

from contest_core import __version__

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))
DEPENDENCIES = [Requirement(line) for line in PROJECT["project"]["dependencies"]]


def read(name):
    return (ROOT / name).read_text("utf-8")


def pins(name, python="3.11", system="linux"):
    """The version of each package that the file installs there."""
    found = {}
    for pin in map(Requirement, read(name).splitlines()):
        if applies(pin, python, system):
            (exact,) = pin.specifier
            found[pin.name] = exact.version
    return found


def applies(requirement, python, system):
    machine = {"python_version": python, "python_full_version": f"{python}.0", "sys_platform": system}
    return requirement.marker is None or requirement.marker.evaluate(machine)


def test_the_command_prints_the_version(contest):
    assert contest("--version") == (0, f"{__version__}\n", "")


def test_the_changelog_starts_with_this_version():
    assert re.findall(r"^## (\S+)", read("CHANGELOG.md"), re.MULTILINE)[0] == __version__


@pytest.mark.parametrize("python", ["3.11", "3.12", "3.13"])
@pytest.mark.parametrize("system", ["linux", "darwin", "win32"])
def test_production_gets_every_dependency_in_its_tested_version(python, system):
    """If this fails, run `make pins`."""
    production = pins("requirements-production.txt", python, system)
    assert production.items() - pins("requirements.txt", python, system).items() == set()
    for needed in DEPENDENCIES:
        if applies(needed, python, system):
            assert production[canonicalize_name(needed.name)] in needed.specifier


def test_production_gets_no_alibi():
    assert "alibi" not in read("requirements-production.txt")


def test_streamlit_is_held_to_the_tested_minor_version():
    tested = Version(pins("requirements.txt")["streamlit"])
    (allowed,) = [needed.specifier for needed in DEPENDENCIES if needed.name == "streamlit"]
    nearby = [f"{tested.major}.{tested.minor + step}" for step in (-1, 0, 1)]
    assert list(allowed.filter(nearby)) == [nearby[1]]


def test_the_image_gets_all_that_the_wheel_is_built_from():
    wheel = PROJECT["tool"]["hatch"]["build"]["targets"]["wheel"]
    needed = {*wheel["only-include"], *wheel["force-include"], PROJECT["project"]["readme"], "pyproject.toml"}
    admitted = set(re.findall(r"^!([^/\n]+)", read(".dockerignore"), re.MULTILINE))
    assert needed - admitted == set()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_the_readmes_example_runs(few_rivals, monkeypatch):
    (example,) = re.findall(r"```python\n(.*?)```", read("README.md"), re.DOTALL)
    names = {}
    exec(example, names)
    assert names["result"]["decision"]["approved"] is False
    assert names["result"]["failed"] == []
