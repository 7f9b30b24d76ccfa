import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.actions import MARKUP, choose, click, downloaded, expand, fits_the_screen, see, settle, type_in
from tests.browser.words import sentence, words
from tests.servers import serving


def test_the_dashboard_and_each_page_of_detail_on_a_phone(new_page, demo, tmp_path):
    """The tour and the walk by keyboard take them on a wide screen."""

    def follow(link, name):
        assert fits_the_screen(page)
        page.get_by_role("link", name=words(link)).first.click()
        expect(page.get_by_role("heading", level=1)).to_have_text(words(f"shell.page.{name}"))
        settle(page)

    def back():
        assert fits_the_screen(page)
        click(page, words("journey.to-dashboard"))
        see(page, words("dashboard.key.anchored"))

    page = new_page(390)
    page.goto(demo.address)
    see(page, words("inquiry.example.nothing"))
    click(page, words("journey.pick"))
    type_in(page, words("journey.search"), "735")
    choose(page, "Applicant", "Row 735")
    see(page, words("dashboard.key.anchored"))
    expect(page.get_by_text(words("dashboard.decided.refused"))).to_be_in_viewport()

    page.locator(".st-key-panel-anchor summary").click()
    page.locator(".st-key-panel-anchor").get_by_role("radio", name=words("dashboard.yes")).first.click()
    see(page, words("dashboard.result.conflict"))
    follow("dashboard.own-rules", "intuitions")
    expand(page, words("intuitions.files"))
    (tmp_path / "rules.json").write_bytes(downloaded(page, words("intuitions.save")))
    first_rule = words("dashboard.ask.similar-people")
    see(page, first_rule)
    click(page, "Remove")
    expect(page.get_by_text(first_rule)).to_have_count(0)
    page.locator("input[type=file]").set_input_files(tmp_path / "rules.json")
    see(page, first_rule)
    back()

    follow("dashboard.detail", "explanations")
    see(page, words("explanations.approve-too.equals"))
    page.get_by_role("tab", name=words("explanations.direction-tab")).click()
    see(page, words("dashboard.weights"))
    page.get_by_role("tab", name=words("explanations.anchor-tab")).click()
    see(page, words("explanations.anchor-meaning"))
    see(page, words("dashboard.result.conflict"))
    back()

    type_in(page, "Loan duration", MARKUP[:39])
    see(page, words("fields.no-number"))
    type_in(page, "Loan duration", "6")
    page.get_by_role("radio", name=words("dashboard.correction")).click()
    settle(page)
    page.reload()
    see(page, sentence("dashboard.score-after.corrected.approved"))
    expect(page.get_by_role("textbox", name="Loan duration")).to_have_value("6")

    follow("dashboard.see-opinions", "opinions")
    see(page, "of 200")
    expand(page, words("shell.workings"))
    expect(page.locator(".js-plotly-plot")).to_have_count(6)
    back()

    follow("dashboard.tell-them", "evidence")
    choose(page, "Savings", "1,000 DM or more")
    see(page, "We told 40 other models")
    type_in(page, words("claims.judged-question"), MARKUP)
    page.reload()
    expect(page.get_by_role("textbox", name=words("claims.judged-question"))).to_have_value(MARKUP)
    settle(page)

    page.get_by_test_id("stExpandSidebarButton").click()
    page.get_by_test_id("stSidebarNav").get_by_role("link", name=words("shell.page.dashboard")).click()
    see(page, words("verdict.if-proven"))
    expand(page, words("dashboard.all-findings"))
    findings = downloaded(page, words("claims.save-findings")).decode()
    assert "6 months instead of 36 months" in " ".join(findings.split())
    assert fits_the_screen(page)

    click(page, words("dashboard.dispute"))
    see(page, words("shell.documents"))
    page.locator("input[type=file]").set_input_files({"name": "slip.txt", "mimeType": "text/plain", "buffer": b"x"})
    see(page, words("shell.ready-to-send"))
    page.reload()
    expect(page.get_by_role("button", name="Remove (slip.txt)")).to_be_visible()
    assert fits_the_screen(page)

    stranger = new_page()
    stranger.goto(f"{demo.address}/opinions")
    see(stranger, words("journey.applicant-needed"))


def test_a_deep_link_and_the_first_page_on_a_cold_empty_server(new_page, tmp_path):
    command = [sys.executable, "-m", "streamlit", "run", Path(__file__).parents[2] / "app.py"]
    with serving(command, tmp_path / "empty", "--server.port") as address:
        page = new_page()
        page.goto(f"{address}/intuitions")
        see(page, "Loan amount: should “larger” ever help?")
        expect(page.get_by_text("Page not found")).to_have_count(0)
        page.get_by_role("link", name="Start").click()
        see(page, words("journey.training.rivals").partition(".")[0])
        click(page, words("journey.demo-open"))
        expect(page.locator(".st-key-result-why")).to_contain_text("0.50")
