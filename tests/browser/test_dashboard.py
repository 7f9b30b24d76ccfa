from playwright.sync_api import expect
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg

from tests.browser.actions import choose, click, see, until, visit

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
        assert not page.evaluate(SCROLLS), page.evaluate(WORDS)
        assert page.evaluate(WORDS) <= 450, page.evaluate(WORDS)
    choose(page, "Current account", "200 DM or more")
    page.get_by_text("Correction", exact=True).click()
    see(page, "if you can prove them")
    assert not page.evaluate(SCROLLS), page.evaluate(WORDS)
    assert page.evaluate(WORDS) <= 450, page.evaluate(WORDS)
    page.reload()
    see(page, "Corrected: ")
    page.get_by_role("link", name="What holds it in place").click()
    see(page, "What holds your decision in place?")
    page.go_back()
    see(page, "Corrected: ")
    click(page, "Dispute this decision")
    see(page, "With your corrections, you would be approved.")
    assert page.evaluate(WORDS) <= 450


def test_no_result_of_the_earlier_record_shows_while_the_slow_panels_are_on_their_way(new_page, demo):
    """The connection stalls as soon as the new score has come."""

    def relay(socket):
        def pass_on(message):
            held.append((socket, message)) if stalled else socket.send(message)
            stalled.extend([True] * (b"What-if: " in message))

        socket.connect_to_server().on_message(pass_on)

    page = new_page(1440)
    stalled = []
    held = []
    page.route_web_socket("**/_stcore/stream", relay)
    page.goto(f"{demo.address}/dashboard?row=735")
    results = page.locator("[class*=st-key-result-] [data-testid=stElementContainer]")
    visible = "all => all.filter(e => getComputedStyle(e).opacity !== '0').map(e => e.innerText)"
    expect(page.get_by_text("in 100")).to_be_visible()
    assert len(results.evaluate_all(visible)) > 10
    page.get_by_role("textbox", name="Loan duration").fill("6")
    page.keyboard.press("Enter")
    expect(page.get_by_text("What-if: ")).to_be_visible()
    assert ["What-if: " in text for text in results.evaluate_all(visible)] == [True]
    until(page, lambda: any(ForwardMsg.FromString(message).HasField("script_finished") for _, message in held))
    for socket, message in held:
        socket.send(message)
    expect(page.locator("[data-stale=true]")).to_have_count(0)
    assert any("like you are approved" in text for text in results.evaluate_all(visible))
