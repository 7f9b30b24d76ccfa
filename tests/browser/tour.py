"""A walk through every page. Each stop yields its name once the page is whole."""

from datetime import date, timedelta

import pyotp

from contest_core.ui.menu import LESSONS
from tests.browser.actions import choose, click, see, session_is_kept, settle, sign_in, type_in, visit
from tests.browser.words import words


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
        yield self.open("opinions", words("journey.applicant-needed"), load=True)
        yield self.open("elsewhere", words("elsewhere.country"))
        yield self.open("", words("inquiry.example.nothing"))
        yield self.open("choose", words("journey.pick-at-random"))
        yield self.tab(words("journey.enter-tab"), words("journey.see-decision"))
        self.open("", words("inquiry.example.nothing"))
        yield self.do(words("journey.demo-open"), words("dashboard.key.anchored"))
        self.visited.add("dashboard")
        type_in(page, "Loan duration", "30")
        page.locator(".st-key-panel-direction").get_by_role("radio", name=words("dashboard.no")).first.click()
        page.locator(".rule-result").first.wait_for()
        type_in(page, "Age", "old")
        see(page, words("fields.no-number"))
        yield "an edit, an answer and a refused entry"
        click(page, words("dashboard.undo"))
        type_in(page, "Age", "45")
        page.locator(".st-key-row-age").get_by_role("radio", name=words("dashboard.correction")).click()
        settle(page)
        yield self.open("intuitions", words("intuitions.question"))
        yield self.open("explanations", words("dashboard.panel.changes"))
        yield self.tab(words("explanations.direction-tab"), words("dashboard.weights"))
        yield self.tab(words("explanations.anchor-tab"), words("explanations.anchor-meaning"))
        yield self.open("opinions", words("claims.rivals"))
        yield self.open("evidence", words("claims.judged-question"))
        yield self.open("dispute", words("mycase.statement-label"))
        type_in(page, words("mycase.name"), "Test applicant")
        self.visited.add("my-case")
        yield self.do(words("mycase.file"), words("mycase.dispute-filed"))

    def officer(self):
        yield self.open("queue", "This page is for")
        self.do("Go on as demo officer 1", "Test applicant")
        yield "queue"
        self.visited.add("case")
        yield self.do("Review", "On what is verified")
        yield self.tab("Dashboard", words("dashboard.panel.anchor"))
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
        yield self.do("Open my decision", words("dashboard.decided.refused"))

    def connected_desk(self, link, username):
        page = self.page
        page.context.clear_cookies()
        self.open(link, words("dashboard.decided.refused"), load=True)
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
