"""What stays and what closes in the browser when a page, or what it is about, changes."""

from playwright.sync_api import expect

from tests.browser.actions import choose, click, expand, see, settle, visit


def test_the_question_closes_with_the_class_that_was_deleted(new_page, demo):
    page = new_page()
    page.goto(f"{demo.address}/teach")
    click(page, "Go on as teacher")
    click(page, "Open a class")
    see(page, "Nobody has joined yet")
    expand(page, "Open another class")
    click(page, "Open a class")
    expect(page.get_by_role("combobox", name="class")).to_be_visible()
    settle(page)
    click(page, "Delete")
    click(page, "Yes, delete")
    expect(page.get_by_role("combobox", name="class")).to_have_count(0)
    expect(page.get_by_role("button", name="Yes, delete")).to_be_hidden()
    click(page, "Delete")
    click(page, "Yes, delete")
    expect(page.get_by_role("button", name="Delete")).to_have_count(0)


def test_the_lab_keeps_its_settings(new_page, demo):
    page = new_page()
    page.goto(f"{demo.address}/recourse?study=Training")
    click(page, "Go on as")
    choose(page, "Data", "German Credit")
    choose(page, "A field that cannot change", "Purpose")
    visit(page, "queue")
    visit(page, "recourse?study=Training")
    expect(page.get_by_role("combobox", name="A field that cannot change")).to_have_value("Purpose")
