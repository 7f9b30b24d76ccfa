"""What has happened to a refusal is asked of the decision, over all of its cases."""

from contest_core.cases.history import Standing
from contest_core.desk import disputes, histories
from contest_core.desk.journey import journey_by_code


def inquiry_of(applicant):
    return journey_by_code(applicant).claimed


def review(office, applicant):
    return disputes.open_review(office.first, inquiry_of(applicant), demo=False)


def test_a_history_holds_every_case_about_the_decision_and_no_other(office):
    applicant = office.applicant()
    office.file(office.applicant(125))
    first = office.decide(review(office, applicant), "upheld")
    second = office.file(applicant)
    seen = histories.of_inquiry(applicant, inquiry_of(applicant))
    assert [case.reference for case in seen.cases] == [first.reference, second.reference]
    assert seen == histories.of_case(applicant, first.reference)
    assert seen.cases[0].opened_by.username == ""
    assert histories.of_case(office.first, second.reference).cases[0].opened_by.username == "first"
    office.decide(second, "overturned")
    assert histories.standings(office.first) == {"735": Standing.OVERTURNED, "125": Standing.DISPUTED}
