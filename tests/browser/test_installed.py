"""Contest as users install it: outside the checkout, on the newest dependencies, without alibi."""

import json
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from uv import find_uv_bin

from tests.browser.actions import click, see
from tests.servers import serving

ROOT = Path(__file__).parents[2]


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


@pytest.fixture
def scripts(request, tmp_path, monkeypatch):
    if not request.config.getoption("--installed"):
        pytest.skip("pass --installed")
    for name in ("PYTHONPATH", "PYTHONDONTWRITEBYTECODE"):  # uv compiles nothing, so each start would do it again
        monkeypatch.delenv(name, raising=False)
    run(find_uv_bin(), "venv", "--python", sys.executable, tmp_path / "venv")
    return tmp_path / "venv" / "bin"


def install(package, scripts):
    """Gives the installed files with their hashes, without the notes on where they came from."""
    run(find_uv_bin(), "pip", "install", "--python", scripts / "python", "--reinstall-package", "contest", package)
    (record,) = scripts.parent.glob("lib/*/site-packages/contest-*.dist-info/RECORD")
    return {line for line in record.read_text().splitlines() if not re.search(r"dist-info/(direct_url|uv_)", line)}


def test_the_command_and_the_app_run_from_a_wheel_and_from_git(scripts, new_page, trained, home, tmp_path):
    run(find_uv_bin(), "build", "--wheel", "--out-dir", tmp_path / "dist", ROOT)
    folder = tmp_path / "home"
    assert home.deployment("paper-deep").others.rivals  # .ci/versions has an installed Contest train them
    for name in ("standard", "paper-deep"):
        shutil.copytree(trained / name, folder / "models" / name)
    from_wheel = install(next((tmp_path / "dist").glob("*.whl")), scripts)
    try_out(scripts, folder, new_page)
    if install(f"git+{ROOT.as_uri()}", scripts) != from_wheel:  # the same bytes need no second trial
        try_out(scripts, folder, new_page)


def try_out(scripts, home, new_page):
    assess = [scripts / "contest", "assess", "--home", home, "--row", "929", "--model", "paper-deep"]
    result = json.loads(run(*assess, "--json", cwd=home.parent))
    assert result["counterfactuals"][0]["changes"] == {"credit_amount": 1382}
    assert result["verdict"]["level"] == "somewhere_contestable"
    assert result["failed"] == []
    without = subprocess.run([*assess, "--anchors", "alibi"], capture_output=True, text=True, cwd=home.parent)
    assert without.returncode == 2
    assert "pip install alibi" in without.stderr

    with serving([scripts / "contest", "serve"], home) as address:
        page = new_page()
        page.goto(address)
        click(page, "Open this case")
        see(page, "Why you were refused")
        assert (
            page.evaluate("getComputedStyle(document.querySelector('.stApp')).backgroundColor") == "rgb(253, 252, 249)"
        )
