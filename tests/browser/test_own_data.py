import io
import re

import pandas as pd
from playwright.sync_api import expect

from tests.browser.actions import accept_every_claim, choose, click, downloaded, expand, see, settle, type_in, visit
from tests.browser.words import words
from tests.decisions import lender
from tests.lender import history
from tests.office import pdf_text
from tests.servers import hurried, serving


def from_table_to_audit(page, address, file, target, good, field):
    """An admin brings a table, an applicant disputes, and an officer decides and audits."""
    page.goto(f"{address}/data")
    click(page, "Go on as demo admin")
    page.locator("input[type=file]").first.set_input_files(file)
    choose(page, "Which column", target)
    choose(page, "Which of its values", good)
    click(page, "Propose a description")
    choose(page, "Change a field", field)
    type_in(page, "Its name", "Test label")
    click(page, "Train a model")
    page.reload()
    expect(page.get_by_text("Model v1 was added")).to_be_visible(timeout=600_000)
    click(page, "Activate v1")
    click(page, "Yes, activate")

    choose(page, "Your role", "Applicant")
    expect(page.get_by_text("Wrong data").first).to_be_visible(timeout=200_000)
    page.locator("[data-testid=stVerticalBlock]", has_text="Suppose that one entry").last.get_by_role("button").click()
    see(page, words("dashboard.key.anchored"))
    expand(page, words("dashboard.all-findings"))
    expect(page.locator(".banner.error")).to_have_count(0)
    for name in ("intuitions", "explanations", "opinions", "evidence", "dispute"):
        visit(page, name)
        expect(page.get_by_role("heading", level=1)).to_have_text(words(f"shell.page.{name}"))
        settle(page)
        expect(page.locator(".banner.error")).to_have_count(0)
    type_in(page, "Your name", "Test applicant")
    click(page, "File my dispute")
    see(page, "Your dispute is filed")

    choose(page, "Your role", "Demo officer 1")
    click(page, "Review")
    see(page, "On what is verified")
    accept_every_claim(page, "Shown.")
    see(page, "Contest advises overturning")
    page.get_by_text("Overturn it").click()
    type_in(page, "Your reasons", "The entry was wrong.")
    click(page, "Draft the letter")
    click(page, "Issue the letter")
    see(page, "Decided by")

    page.get_by_role("link", name="Audit").click()
    page.get_by_role("button", name="Run the audit").click()
    expect(page.get_by_text("Grounds to overturn, on the record alone")).to_be_visible(timeout=600_000)
    with page.expect_download() as download:
        click(page, "Every person's result")
    results = pd.read_csv(io.BytesIO(download.value.path().read_bytes()))
    click(page, "Open a case")
    see(page, "opened this case from an audit")
    expect(page.get_by_text("Test label").first).to_be_attached()
    return results


def test_a_lenders_table_goes_all_the_way_without_code(new_page, tmp_path):
    history().to_excel(tmp_path / "loans.xlsx", index=False)
    with serving([*hurried("rivals"), "serve"], tmp_path / "home") as address:
        results = from_table_to_audit(new_page(), address, tmp_path / "loans.xlsx", "Outcome", "repaid", "Income")
    assert len(results) == 100
    assert set(results.id) < set(history()["Customer no"])


def test_a_scorecard_with_a_ratio_and_a_policy_goes_from_import_to_a_letter(new_page, tmp_path):
    (past := lender.decided(history())).drop(columns=["outcome", "rules"]).to_csv(tmp_path / "loans.csv", index=False)
    lender.write_files(tmp_path)
    row = past[(past.rules == "burden") & (past.points >= lender.CUTOFF)].index[0]
    with serving([*hurried("rivals"), "serve"], tmp_path / "home") as address:
        (page := new_page()).goto(f"{address}/data")
        click(page, "Go on as demo admin")
        page.locator("input[type=file]").first.set_input_files(tmp_path / "loans.csv")
        choose(page, "Which column", "Outcome")
        choose(page, "Which of its values", "repaid")
        click(page, "Propose a description")
        expand(page, "Derived fields")
        type_in(page, "One formula on each line", lender.DERIVED)
        click(page, "Save formulas")
        see(page, "will have 1 derived field")
        for label, name in (("Your model", "card.csv"), ("Your policy", "policy.toml")):
            box = page.get_by_test_id("stFileUploader").filter(has_text=label)
            box.locator("input[type=file]").set_input_files(tmp_path / name)
            see(page, name)
        page.get_by_role("spinbutton", name="ut-off").fill(str(lender.CUTOFF))
        choose(page, "own scores", "points")
        click(page, "Import")
        see(page, "The card reproduces your column points, in all 500 rows")
        click(page, "Activate v1")
        click(page, "Yes, activate")

        (page := new_page()).goto(f"{address}/dashboard?row={row}")
        see(page, words("dashboard.rule.applies"))
        see(page, "The loan is over 2.5 times your income.")
        type_in(page, "Income", str(round(past["Loan amount"][row] / 2)))
        see(page, words("dashboard.rule.lifted"))
        expect(page.get_by_role("textbox", name="Burden")).to_have_value(re.compile(r"^2"))
        page.get_by_role("radio", name=words("dashboard.correction")).click()
        settle(page)
        click(page, words("dashboard.dispute"))
        type_in(page, "Your name", "Test applicant")
        click(page, "File my dispute")
        see(page, "Your dispute is filed")
        choose(page, "Your role", "Demo officer 1")
        click(page, "Review")
        see(page, "On what is verified")
        accept_every_claim(page, "Shown.")
        see(page, "Contest advises overturning")
        page.get_by_text("Overturn it").click()
        type_in(page, "Your reasons", "The income was wrong.")
        click(page, "Draft the letter")
        click(page, "Issue the letter")
        see(page, "Decided by")
        assert "A policy rule refuses, whatever the score" in pdf_text(downloaded(page, "reply"))
