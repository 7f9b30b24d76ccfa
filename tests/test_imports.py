"""No module imports itself through others, even inside a function or for its types alone."""

from graphlib import CycleError, TopologicalSorter

import grimp
import pytest


def a_circle(package):
    """The modules of one circle, each importing the next. Empty if there is none."""
    graph = grimp.build_graph(package, exclude_type_checking_imports=False, cache_dir=None)
    importers = {module: sorted(graph.find_modules_that_directly_import(module)) for module in sorted(graph.modules)}
    try:
        TopologicalSorter(importers).prepare()
    except CycleError as error:
        return error.args[1]
    return []


def test_no_imports_run_in_a_circle():
    assert " -> ".join(a_circle("contest_core")) == ""


@pytest.mark.parametrize(
    "way_back",
    [
        "import circular.first",
        "def later():\n    import circular.first",
        "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import circular.first",
    ],
    ids=["plain", "lazy", "for types"],
)
def test_every_kind_of_import_can_close_a_circle(way_back, tmp_path, monkeypatch):
    package = tmp_path / "circular"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "first.py").write_text("import circular.second\n")
    (package / "second.py").write_text("import circular.third\n")
    (package / "third.py").write_text(f"{way_back}\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert a_circle("circular") == ["circular.first", "circular.second", "circular.third", "circular.first"]
