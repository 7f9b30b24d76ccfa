from playwright.sync_api import expect

from contest_core.workshop.classroom import storage
from contest_core.workspace.folder import WorkspaceFolder
from tests.browser.actions import accept_every_claim, choose, click, downloaded, fits_the_screen, see, type_in, visit
from tests.browser.words import sentence, words

NICKNAME = "![x](//127.0.0.2/x) <i>"


def test_a_teacher_and_two_students_play_to_the_reveal(new_page, demo, german):
    teacher = new_page()
    applicant = new_page(390)
    officer = new_page(390)
    teacher.goto(f"{demo.address}/teach")
    click(teacher, "Go on as teacher")
    click(teacher, "Open a class")
    see(teacher, "Nobody has joined yet")
    link = teacher.locator("code").inner_text().strip()
    for student, nickname, role in ((applicant, NICKNAME, "applicant"), (officer, "Second", "officer")):
        student.goto(link)
        type_in(student, "Nickname", nickname)
        click(student, "Join")
        see(student, f"You are the {role}")
    see(applicant, "Your officer is Second")
    see(teacher, NICKNAME)

    brief = storage.every(WorkspaceFolder(demo.folder))[0].seats[0].brief
    ((name, value),) = brief.provable.items()
    field = german.schema[name]
    applicant.goto(demo.address)
    see(applicant, brief.proof)
    assert brief.proof not in teacher.content() + officer.content()
    visit(applicant, "dashboard")
    if field.levels:
        choose(applicant, field.label, field.show(value))
    else:
        type_in(applicant, field.label, str(value))
    applicant.get_by_role("radio", name=words("dashboard.correction")).click()
    see(applicant, sentence("dashboard.score-after.corrected.approved"))
    see(teacher, "Preparing the dispute: 1")
    visit(applicant, "dispute")
    click(applicant, "Attach the document")
    click(applicant, words("mycase.file"))
    see(applicant, words("mycase.dispute-filed"))

    click(officer, "Review")
    see(officer, "The demo document is genuine")
    accept_every_claim(officer, "It is proven.")
    officer.get_by_text("Overturn it").click()
    type_in(officer, "Your reasons", "The entry was wrong.")
    click(officer, "Draft the letter")
    click(officer, "Issue the letter")
    see(applicant, "The decision is overturned.")
    see(teacher, "Decided and not on appeal: 1 of 1")

    for student in (applicant, officer):
        expect(student.get_by_text("The borrower that")).to_have_count(0)
    click(teacher, "Reveal the truth")
    click(teacher, "Yes, reveal")
    expect(applicant.get_by_text("The truth is revealed")).to_be_in_viewport()
    see(teacher, f"The decision that stands matched the truth in {int(brief.repaid)} of 1")
    see(officer, words("classroom.revealed-elsewhere"))
    visit(officer, "class")
    for student in (applicant, officer):
        see(student, f"played {'repaid' if brief.repaid else 'did not repay'} the loan")
        assert fits_the_screen(student)
    assert b"overturned,false,A wrong entry" in downloaded(teacher, "Export")

    click(teacher, "Reset")
    click(teacher, "Yes, reset")
    see(officer, "You are the applicant")
    see(applicant, "You are the officer")
    click(teacher, "Delete")
    click(teacher, "Yes, delete")
    see(applicant, "You are no longer in the class")
