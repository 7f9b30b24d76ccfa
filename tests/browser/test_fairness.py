from tests.browser.actions import click, see, settle


def test_three_rounds_a_reload_and_on(new_page, demo):
    page = new_page()
    page.goto(f"{demo.address}/fairness")
    click(page, "Go on as demo officer 1")
    see(page, "What gives the group away")
    see(page, "Sex cannot be recovered")
    click(page, "Start a review")
    for number, answer in enumerate(["Wrong", "Right, for a biased reason", "Right"], 1):
        page.get_by_role("heading", name=f"Round {number}").wait_for()
        settle(page)
        page.get_by_role("button", name=answer, exact=True).click()
    page.get_by_role("heading", name="Round 4").wait_for()
    see(page, "Your tally")
    question = page.locator(".banner.approved, .banner.refused").inner_text()
    page.reload()
    page.get_by_role("heading", name="Round 4").wait_for()
    assert page.locator(".banner.approved, .banner.refused").inner_text() == question
    click(page, "Undo the last answer")
    page.get_by_role("heading", name="Round 3").wait_for()
    page.get_by_role("tab", name="Result").click()
    see(page, "Save as a model version")
