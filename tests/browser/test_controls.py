import re
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.actions import MARKUP, choose, click, see, settle, type_in
from tests.servers import serving

SCRIPTS = (
    "Slider",
    "TextInput",
    "TextArea",
    "NumberInput",
    "Selectbox",
    "Multiselect",
    "Radio",
    "ButtonGroup",
    "Checkbox",
)


def test_only_a_persons_own_action_writes_however_late_a_control_loads(new_page, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    script = Path(__file__).with_name("controls.py")
    quiet = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]
    with serving(
        [sys.executable, "-m", "streamlit", "run", script, *quiet], tmp_path / "x", "--server.port"
    ) as address:
        page, held = new_page(), []
        late, writes = re.compile(rf"/({'|'.join(SCRIPTS)})\.[\w-]+\.js"), page.locator("p.writes")
        page.route(late, lambda route: held.append(route))
        page.goto(address)
        expect(writes).to_have_text("[]")
        click(page, "Run again")
        assert {late.search(route.request.url)[1] for route in held} == set(SCRIPTS)
        for route in held:
            route.continue_()
        expect(page.get_by_test_id("stWidgetLabel")).to_have_count(10)
        click(page, "Run again")
        expect(writes).to_have_text("[]")

        expect(page.get_by_role("textbox", name="Address or e-mail (optional)", exact=True)).to_have_value("typed")
        expect(page.get_by_role("spinbutton", name="loan_amount ($)", exact=True)).to_have_value("2.50")
        see(page, MARKUP)
        click(page, "Change it elsewhere")
        expect(page.get_by_role("textbox", name="Why is it wrong?")).to_have_value("other words")
        click(page, "Run again")
        expect(writes).to_have_text("[]")

        type_in(page, "Why is it wrong?", "")
        choose(page, "Optional menu", "Clear")
        choose(page, "Menu", "first")
        page.get_by_test_id("stButtonGroup").get_by_text("second").click()
        settle(page)
        page.get_by_role("slider", name="Threshold: above it, approved").focus()
        for key in ("Home", "ArrowRight"):
            page.keyboard.press(key)
            settle(page)
        expect(writes).to_have_text('["", null, "first", null, 0.01, 0.02]')
