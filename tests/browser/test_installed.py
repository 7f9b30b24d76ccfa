"""Contest as users install it: outside the checkout, on the newest dependencies, without alibi."""

import json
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


@pytest.fixture(scope="module")
def environment(request, tmp_path_factory):
    if not request.config.getoption("--installed"):
        pytest.skip("pass --installed")
    folder = tmp_path_factory.mktemp("installed")
    run(find_uv_bin(), "venv", "--python", sys.executable, folder / "venv")
    return folder


@pytest.mark.parametrize("source", ["wheel", "git"])
def test_the_command_and_the_app_run(environment, source, new_page):
    uv, scripts = find_uv_bin(), environment / "venv" / "bin"
    package = f"git+{ROOT.as_uri()}"
    if source == "wheel":
        run(uv, "build", "--wheel", "--out-dir", environment / "dist", ROOT)
        package = next((environment / "dist").glob("*.whl"))
    run(uv, "pip", "install", "--python", scripts / "python", "--reinstall-package", "contest", package)
    home = environment / "home"

    assess = [scripts / "contest", "assess", "--home", home, "--row", "929", "--model", "paper-deep"]
    result = json.loads(run(*assess, "--json", cwd=environment))
    assert result["counterfactuals"][0]["changes"] == {"credit_amount": 1382}
    assert (result["verdict"]["level"], result["failed"]) == ("somewhere_contestable", [])
    without = subprocess.run([*assess, "--anchors", "alibi"], capture_output=True, text=True, cwd=environment)
    assert without.returncode == 2
    assert "pip install alibi" in without.stderr

    with serving([scripts / "contest", "serve"], home) as address:
        page = new_page()
        page.goto(address)
        click(page, "Open this case")
        see(page, "What counted most against you")
        assert (
            page.evaluate("getComputedStyle(document.querySelector('.stApp')).backgroundColor") == "rgb(253, 252, 249)"
        )
