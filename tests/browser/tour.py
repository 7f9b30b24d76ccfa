"""A walk through every page. Each stop yields its name once the page is whole."""

from datetime import date, timedelta

import pyotp

from contest_core.ui.menu import LESSONS
from tests.browser.actions import choose, click, see, session_is_kept, settle, sign_in, type_in, visit


class Tour:
    def __init__(self, page, address):
        self.page = page
        self.address = address
        self.visited = set()

    def open(self, path, text, load=False):
        if load:
            self.page.goto(f"{self.address}/{path}")
        else:
            visit(self.page, path)
        self.visited.add(path.partition("?")[0] or "start")
        see(self.page, text)
        return path or "start"

    def do(self, button, text):
        click(self.page, button)
        see(self.page, text)
        return f"after {button}"

    def tab(self, name, text):
        self.page.get_by_role("tab", name=name).click()
        see(self.page, text)
        return name

    def unfold(self):
        """Opens what is folded away, so that it is checked too."""
        for _ in range((closed := self.page.locator("details:not([open]) > summary:visible")).count()):
            closed.first.click()
            settle(self.page)

    def applicant(self):
        page = self.page
        yield self.open("verdict", "Choose an applicant first.", load=True)
        yield self.open("elsewhere", "Where do you live")
        yield self.open("", "Nothing found")
        yield self.open("decision?way=Enter+a+record", "See the decision")
        self.open("", "Nothing found")
        yield self.do("Open this case", "in 100")
        self.visited.add("dashboard")
        type_in(page, "Loan duration", "30")
        yield self.do("Should be", "Your rule:")
        click(page, "Undo")
        yield self.open("decision", "The main reasons")
        yield self.open("intuitions", "sensible lender")
        yield self.open("explanations", "What should not have mattered")
        yield self.tab("Direction", "of how the score varies")
        yield self.tab("Deciding rule", "who meet all of these")
        self.open("corrections", "What the model used")
        click(page, "This is wrong", page.locator(".st-key-entry-age"))
        type_in(page, "Your claim", "old")
        yield "a refused correction"
        type_in(page, "Your claim", "45")
        yield self.open("opinions", "read as a chance")
        yield self.open("evidence", "What else")
        yield self.open("verdict", "Your rights")
        yield self.open("dispute", "In your own words")
        type_in(page, "Your name", "Test applicant")
        self.visited.add("my-case")
        yield self.do("File my dispute", "Your dispute is filed")

    def officer(self):
        yield self.open("queue", "This page is for")
        self.do("Go on as demo officer 1", "Test applicant")
        yield "queue"
        self.visited.add("case")
        yield self.do("Review", "On what is verified")
        yield self.tab("Dashboard", "in 100")
        yield self.open("overview", "Overview")
        yield self.open("codes", "Decisions and codes")
        self.open("audit", "Audit")
        yield self.do("Run the audit", "Open a case")
        yield self.open("fairness", "What gives the group away")
        self.do("Start a review", "Round 1")
        yield self.do("Wrong", "Your tally")
        yield self.tab("Result", "Save as a model version")
        self.open("recourse", "The search paths")
        self.page.get_by_role("spinbutton").fill("2")
        self.page.keyboard.press("Enter")
        settle(self.page)
        yield self.do("Compare the generators", "The claim")
        self.tab("Dynamics", "In each of")
        yield self.do("Run the rounds", "The claim")
        yield self.tab("Training", "A network learns")

    def admin(self):
        self.open("data", "This page is for")
        yield self.do("Go on as demo admin", "Data and model")
        yield self.open("settings", "Settings")

    def workshop(self):
        for lesson in LESSONS:
            self.open(lesson, "Lesson")
            self.page.get_by_role("radiogroup").locator("label").first.click()
            self.page.get_by_role("heading", name="Discuss").wait_for(timeout=300_000)  # one of them trains models
            settle(self.page)
            yield lesson
        self.open("teach", "This page is for")
        yield self.do("Go on as teacher", "Open a class")
        yield self.do("Open a class", "Nobody has joined")
        code = self.page.locator("p.code").inner_text()
        self.page.context.clear_cookies()
        yield self.open(f"join?code={code}", "Nickname", load=True)
        type_in(self.page, "Nickname", "Student")
        self.visited.add("class")
        yield self.do("Join", "My class")

    def desk(self, code):
        yield self.open("sign-in", "Username", load=True)
        self.open("", "No code?")
        type_in(self.page, "Access code", "wrong")
        yield self.do("Open my decision", "You are not signed in.")
        type_in(self.page, "Access code", code)
        yield self.do("Open my decision", "Start with my decision")

    def connected_desk(self, link, username):
        page = self.page
        page.context.clear_cookies()
        self.open(link, "Start with my decision", load=True)
        assert "access" not in page.url
        session_is_kept(page)
        page.context.clear_cookies()
        sign_in(page, f"{self.address}/sign-in", username)
        yield self.open("account", "Scan this")
        type_in(page, "The code that the app", pyotp.TOTP(page.locator("p code").inner_text()).now())
        yield self.do("Use this second factor", "Keep these recovery codes")
        self.open("connections", "Not yet sent")
        type_in(page, "The receiver's address", "http://127.0.0.1:9/never-called")
        yield self.do("Add it", "Copy this now")
        click(page, "Remove")
        self.do("Yes, remove it", "Mail server")
        self.open("enter", "For a dispute that came")
        type_in(page, "Application", "735")
        choose(page, "Entries that they call wrong", "Loan duration")
        page.keyboard.press("Escape")
        type_in(page, "as they state it", "6")
        page.get_by_test_id("stDateInput").get_by_role("spinbutton").first.click()
        page.keyboard.type(f"{date.today() - timedelta(days=3):%Y%m%d}")
        page.get_by_role("heading", level=1).click()
        see(page, "The answer is due on")
        yield "enter"
        yield self.do("File it for them", "It came by post")
