import sys
from pathlib import Path

from playwright.sync_api import expect

from tests.browser.actions import MARKUP, choose, click, expand, fits_the_screen, see, settle, type_in
from tests.servers import serving


def test_the_dashboard_and_each_page_of_detail_on_a_phone(new_page, demo, tmp_path):
    """The tour and the walk by keyboard take them on a wide screen."""

    def onward(title):
        assert fits_the_screen(page)
        page.get_by_test_id("stExpandSidebarButton").click()
        page.get_by_test_id("stSidebarNav").get_by_role("link", name=title).click()
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        settle(page)

    page = new_page(390)
    page.goto(demo.address)
    see(page, "Nothing found")
    click(page, "Start with my decision")
    type_in(page, "Search", "735")
    choose(page, "Applicant", "Row 735")
    see(page, "in 100 like you are refused")
    tops = [panel.bounding_box()["y"] for panel in page.locator("[class*=st-key-panel-]").all()]
    assert len(set(tops)) == 8
    assert tops == sorted(tops)
    assert page.locator(".st-key-panel-answer").bounding_box()["y"] == tops[0]

    onward("My intuitions")
    expand(page, "Save, load or reset")
    with page.expect_download() as download:
        click(page, "Save to a file")
    download.value.save_as(tmp_path / "rules.json")
    click(page, "Remove")
    expect(page.get_by_text("People who differ only slightly")).to_have_count(0)
    page.locator("input[type=file]").set_input_files(tmp_path / "rules.json")
    see(page, "People who differ only slightly")

    onward("Explanations")
    see(page, "equally good models would approve too")
    page.get_by_role("tab", name="Direction").click()
    see(page, "of how the score varies")
    page.get_by_role("tab", name="Deciding rule").click()
    see(page, "Conflict. Some people like you meet the rule")

    onward("Correct my data")
    click(page, "This is wrong", page.locator(".st-key-entry-duration"))
    type_in(page, "Your claim", MARKUP[:39])
    see(page, "is not a number")
    type_in(page, "Your claim", "6")
    page.reload()
    see(page, "With your corrections, you would be approved.")
    expect(page.get_by_role("textbox", name="Your claim")).to_have_value("6")

    onward("Second opinions")
    see(page, "of 200 equally good models would approve you")
    expect(page.locator(".js-plotly-plot")).to_have_count(6)

    onward("New evidence")
    choose(page, "Savings", "1,000 DM or more")
    see(page, "of 40 retrained models")
    type_in(page, "What else", MARKUP)
    page.reload()
    expect(page.get_by_role("textbox", name="What else")).to_have_value(MARKUP)

    onward("Verdict")
    see(page, "There are grounds to overturn this decision, if you can prove them.")
    assert fits_the_screen(page)
    with page.expect_download() as download:
        click(page, "Save these findings")
    assert "6 months instead of 36 months" in " ".join(Path(download.value.path()).read_text().split())

    click(page, "File a dispute")
    see(page, "Documents that prove")
    page.locator("input[type=file]").set_input_files({"name": "slip.txt", "mimeType": "text/plain", "buffer": b"x"})
    see(page, "Ready to send")
    page.reload()
    expect(page.get_by_role("button", name="Remove (slip.txt)")).to_be_visible()
    assert fits_the_screen(page)

    stranger = new_page()
    stranger.goto(f"{demo.address}/verdict")
    see(stranger, "Choose an applicant first.")


def test_a_deep_link_and_the_first_page_on_a_cold_empty_server(new_page, tmp_path):
    command = [sys.executable, "-m", "streamlit", "run", Path(__file__).parents[2] / "app.py"]
    with serving(command, tmp_path / "empty", "--server.port") as address:
        page = new_page()
        page.goto(f"{address}/intuitions")
        see(page, "Loan amount: larger should never help.")
        expect(page.get_by_text("Page not found")).to_have_count(0)
        page.get_by_role("link", name="Start").click()
        see(page, "Training rival models")
        click(page, "Open this case")
        see(page, "Approval needs more than 0.50")
