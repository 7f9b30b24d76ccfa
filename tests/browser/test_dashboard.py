from playwright.sync_api import expect

from tests.browser.actions import choose, click, see, visit

#: All that can be read in the window, menu and boxes included, without what only a screen reader is told.
WORDS = """() => {
  const count = text => (text.match(/\\S*[\\p{L}\\d]\\S*/gu) ?? []).length;
  const all = (query, read) => [...document.querySelectorAll(query)].reduce((sum, e) => sum + count(read(e)), 0);
  const unseen = all(".unseen, button em, a em, [data-testid=stIconMaterial]", e => e.innerText);
  return count(document.body.innerText) - unseen + all("input", e => e.value);
}"""
SCROLLS = """[...document.querySelectorAll("[data-testid=stMain], .st-key-panel-record > :has(> .st-key-entries)")]
  .some(e => e.scrollHeight > e.clientHeight + 1)"""


def test_one_screen_and_a_short_way_to_a_dispute(new_page, demo):
    page = new_page(1440)
    page.goto(f"{demo.address}/dashboard?row=788")
    for row in (788, 30, 475):
        visit(page, f"dashboard?row={row}")
        see(page, f"Row {row},")
        see(page, "in 100")
        assert (page.evaluate(SCROLLS), page.evaluate(WORDS) <= 450) == (False, True), page.evaluate(WORDS)
    choose(page, "Current account", "200 DM or more")
    page.get_by_text("Correction", exact=True).click()
    see(page, "if you can prove them")
    assert (page.evaluate(SCROLLS), page.evaluate(WORDS) <= 450) == (False, True), page.evaluate(WORDS)
    page.reload()
    see(page, "Corrected: ")
    page.get_by_role("link", name="What holds it in place").click()
    see(page, "What holds your decision in place?")
    page.go_back()
    see(page, "Corrected: ")
    click(page, "Dispute this decision")
    see(page, "With your corrections, you would be approved.")
    assert page.evaluate(WORDS) <= 450


def test_no_result_of_the_earlier_record_shows_while_an_edit_is_on_its_way(new_page, demo):
    def relay(socket):
        server = socket.connect_to_server()
        server.on_message(lambda message: held.append((socket, message)) if holding else socket.send(message))

    page, holding, held = new_page(1440), False, []
    page.route_web_socket("**/_stcore/stream", relay)
    page.goto(f"{demo.address}/dashboard?row=735")
    results = page.locator("[class*=st-key-result-] [data-testid=stElementContainer]")
    expect(page.get_by_text("in 100")).to_be_visible()
    expect(results.last).to_have_css("opacity", "1")
    holding = True
    page.get_by_role("textbox", name="Loan duration").fill("6")
    page.keyboard.press("Enter")
    expect(results.last).to_have_css("opacity", "0")
    assert results.evaluate_all("all => all.length > 10 && all.every(e => getComputedStyle(e).opacity === '0')")
    holding = False
    for socket, message in held:
        socket.send(message)
    expect(page.get_by_text("What-if: ")).to_be_visible()
    expect(results.last).to_have_css("opacity", "1")
