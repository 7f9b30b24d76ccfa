import re
import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.actions import MARKUP, SlowLine, answered, choose, click, see, settle, type_in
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


def serving_script(name, tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    quiet = ["--server.address=127.0.0.1", "--server.headless=true", "--browser.gatherUsageStats=false"]
    command = [sys.executable, "-m", "streamlit", "run", Path(__file__).with_name(name), *quiet]
    return serving(command, tmp_path / "x", "--server.port")


def test_a_late_timer_does_not_blank_the_next_page_and_a_narrow_menu_closes(new_page, tmp_path, monkeypatch):
    with serving_script("ticking.py", tmp_path, monkeypatch) as address:
        for on_both in (False, True):
            line = SlowLine(page := new_page(390))
            page.goto(address)
            see(page, "Go on")
            if on_both:
                click(page, "Follow on both")
            line.held = []
            page.get_by_role("button", name="Go on").click()
            page.wait_for_timeout(2000)  # the line's delay, in which the old timer asks ten times
            line.release()
            settle(page)
            expect(page.get_by_role("heading", level=1)).to_have_text("dispute")
            page.close()  # or its timer keeps the server busy

        phone = new_page(390, user_agent="Mozilla/5.0 (iPhone; CPU iPhone OS 17_0 like Mac OS X) Mobile/15E148")
        for page, narrow in ((new_page(390), True), (phone, True), (new_page(), False)):
            page.goto(f"{address}/dispute")
            see(page, "Go on")
            if narrow:
                page.get_by_test_id("stExpandSidebarButton").click()
            page.get_by_role("link", name="my-case").click()
            expect(page.get_by_role("heading", level=1)).to_have_text("my-case")
            settle(page)
            expect(page.get_by_test_id("stExpandSidebarButton")).to_have_count(int(narrow))


def test_only_a_persons_own_action_writes_however_late_a_control_loads(new_page, tmp_path, monkeypatch):
    with serving_script("controls.py", tmp_path, monkeypatch) as address:
        page = new_page()
        held = []
        late = re.compile(rf"/({'|'.join(SCRIPTS)})\.[\w-]+\.js")
        writes = page.locator("p.writes")
        page.route(late, lambda route: held.append(route))
        page.goto(address)
        expect(writes).to_have_text("[]")
        page.get_by_role("button", name="Run again").click()
        answered(page)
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
        for key, value in (("Home", "0.01"), ("ArrowRight", "0.02")):
            page.keyboard.press(key)
            expect(writes).to_contain_text(value)
            settle(page)
        expect(writes).to_have_text('["", null, "first", null, 0.01, 0.02]')
