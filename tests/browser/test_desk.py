import pytest
from playwright.sync_api import expect
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from websockets.sync.client import connect

from tests.browser.actions import (
    MARKUP,
    PATIENCE,
    accept_every_claim,
    choose,
    click,
    downloaded,
    fits_the_screen,
    see,
    session_is_kept,
    sign_in,
    type_in,
)
from tests.browser.words import words
from tests.office import PROOF, pdf_text
from tests.permissions import PAGE_ROLES
from tests.servers import CONTEST, serving

DESK = [*CONTEST, "serve", "--mode", "desk"]


def sent_to_a_stranger(address, name, query):
    """All that the server tells a new tab which opens this address, whether or not a browser would draw it."""
    request = BackMsg(rerun_script={"page_name": name, "query_string": query})
    with connect(f"{address.replace('http', 'ws')}/_stcore/stream", proxy=None) as socket:
        socket.send(request.SerializeToString())
        messages = []
        while True:
            messages.append(message := ForwardMsg.FromString(socket.recv(PATIENCE / 1000)))
            if message.HasField("script_finished") and message.script_finished == ForwardMsg.FINISHED_SUCCESSFULLY:
                return str(messages)


@pytest.mark.parametrize("office", ["postgresql"], indirect=True)
def test_file_request_proof_answer_overturn_letter(new_page, office, folder, contest):
    """The applicant and the officer use two app processes that share one database."""
    office.hire(office.first)
    code = contest("codes", "--row", 735)[1].splitlines()[1].split(",")[1]
    with serving(DESK, folder) as outside, serving(DESK, folder) as inside:
        applicant = new_page(390)
        officer = new_page()
        applicant.goto(f"{outside}/dashboard")
        type_in(applicant, "Access code", code)
        click(applicant, "Open my decision")
        type_in(applicant, "Loan duration", "6")
        applicant.get_by_role("radio", name=words("dashboard.correction")).click()
        see(applicant, words("verdict.if-proven"))
        session_is_kept(applicant)
        applicant.goto(outside)
        see(applicant, words("verdict.if-proven"))
        click(applicant, words("dashboard.dispute"))
        type_in(applicant, words("mycase.name"), MARKUP)
        type_in(applicant, words("mycase.statement-label"), MARKUP)
        applicant.get_by_role("button", name=words("mycase.file")).dblclick()
        see(applicant, words("mycase.dispute-filed"))
        assert "36 months" in pdf_text(downloaded(applicant, "Dossier"))

        sign_in(officer, f"{inside}/queue", "first")
        officer.reload()
        see(officer, MARKUP)
        expect(officer.get_by_role("button", name="Review", exact=True)).to_have_count(1)
        officer.get_by_role("button", name="Review", exact=True).click()
        cards = officer.locator("[class*=st-key-claim-card]")
        cards.first.get_by_text("Ask for proof").click()
        type_in(officer, "What proof", "Please send the contract.")
        click(officer, "Save the answers")
        see(officer, "Proof requested")

        applicant.reload()
        see(applicant, "The officer asks you for proof.")
        upload = {"name": "**proof** <b>.pdf", "mimeType": "application/pdf", "buffer": PROOF.content}
        slow = []
        applicant.route("**/upload_file/**", lambda route: slow.append(route), times=1)
        applicant.locator("input[type=file]").set_input_files(upload)
        applicant.get_by_role("button", name="Send", exact=True).wait_for(state="hidden")
        see(applicant, "Please wait.")
        while not slow:
            applicant.wait_for_timeout(50)
        slow[0].continue_()
        see(applicant, "Ready to send")
        applicant.get_by_role("button", name="Send", exact=True).click()
        see(applicant, "Attached: **proof** <b>.pdf")
        assert fits_the_screen(applicant)

        officer.reload()
        see(officer, "Attached: **proof** <b>.pdf")
        assert downloaded(officer, "Download") == PROOF.content
        accept_every_claim(officer, "The contract shows it.")
        see(officer, "Contest advises overturning")
        officer.get_by_text("Overturn it").click()
        type_in(officer, "Your reasons", "The duration was recorded wrongly.")
        click(officer, "Draft the letter")
        see(officer, "We have overturned the decision.")
        type_in(officer, "Your reasons", "The duration was recorded wrongly. We are sorry.")
        click(officer, "Issue the letter")
        see(officer, "Decided by Test first")

        applicant.reload()
        see(applicant, "The decision is overturned.")
        assert "We are sorry." in pdf_text(downloaded(applicant, "Reply (PDF)"))
        click(officer, "Sign out")
        officer.goto(f"{inside}/queue")
        expect(officer.get_by_role("heading", level=1)).to_have_text("Staff sign-in")
    log = (folder.parent / "server.log").read_text()
    assert not any(private in log for private in (code, "bold", "contract", "Traceback"))


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_no_address_opens_without_a_sign_in_on_a_cold_server(new_page, office, folder):
    office.hire(office.first)
    reference = office.file(office.applicant(), name="Secret name").reference
    with serving(DESK, folder) as address:
        page = new_page()
        for name, shown in [("case", "Username"), ("officer/case", None), ("my_case", "No code?")]:
            page.goto(f"{address}/{name}?reference={reference}")
            if shown:
                see(page, shown)
            else:  # a page's file, which is no address
                page.wait_for_load_state("networkidle")
            assert "Secret name" not in page.content()
        for name, roles in PAGE_ROLES.items():
            sent = sent_to_a_stranger(address, name, f"reference={reference}")
            assert "visitor" in roles or ("No code?" if "applicant" in roles else "Username") in sent, name
            assert "Secret name" not in sent, name
        sign_in(page, f"{address}/case?reference={reference}", "first")
        see(page, "Secret name")
        assert "Secret name" in page.content()


def test_the_demo_switches_roles_and_fills_its_queue(new_page, demo):
    page = new_page()
    page.goto(f"{demo.address}/queue")
    click(page, "Go on as demo officer 1")
    click(page, "Add 12 demo cases")
    see(page, "Demo applicant 12")
    click(page, "Review")
    see(page, "On what is verified")
    choose(page, "Your role", "Applicant")
    see(page, "Or open a demo case")
