"""Open a decision's dashboard, served by another installation: `python -m tests.browser.open_page CONTEST HOME`.

It uses the model `paper-deep`, so a workspace that has assessed with that model trains nothing more.
"""

import csv
import shutil
import subprocess
import sys
from pathlib import Path

from playwright.sync_api import expect, sync_playwright

from tests.browser.actions import PATIENCE, Runs, click, see, type_in
from tests.browser.conftest import BROWSERS, FLAGS
from tests.browser.words import words
from tests.servers import serving


def access_code(contest, home):
    command = [contest, "codes", "--row", "929", "--model", "paper-deep", "--home", home]
    (issued,) = csv.DictReader(subprocess.check_output(command, text=True).splitlines())
    return issued["code"]


def open_dashboard(contest, home):
    code = access_code(contest, home)
    chromium = next(filter(None, map(shutil.which, BROWSERS)))
    with serving([contest, "serve", "--mode", "desk"], home) as address, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium, args=FLAGS).new_page()
        page.set_default_timeout(PATIENCE)
        page.runs = Runs(page)
        page.goto(f"{address}/dashboard")
        type_in(page, "Access code", code)
        click(page, words("shell.open-decision"))
        see(page, words("dashboard.key.anchored"))
        see(page, words("dashboard.why.refused"))
        expect(page.locator(".banner.error, [data-testid=stException]")).to_have_count(0)


if __name__ == "__main__":
    open_dashboard(sys.argv[1], Path(sys.argv[2]))
