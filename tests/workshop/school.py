from contest_core.desk.access import demo
from contest_core.desk.casework import disputes, officer_steps
from contest_core.journey.editing import Editing
from contest_core.workshop.classroom import cases, students, teaching
from contest_core.workspace.folder import WorkspaceFolder


class School:
    """A demo server with one teacher and one class. A student's nickname is also their browser's secret."""

    def __init__(self, path, teacher="the teacher"):
        self.workspace = WorkspaceFolder(path)
        demo.take_role(self.workspace, teacher, "Teacher")
        self.teacher = demo.desk_of(self.workspace, teacher, exposed=False)
        self.code = teaching.open_class(self.teacher, "Test class").code

    def join(self, *names):
        for name in names:
            students.join(self.workspace, name, self.code, name)

    def place(self, name):
        return students.place_of(self.workspace, name) or students.teachers_place(self.workspace, name, self.code)

    def remove(self, name):
        teaching.remove_student(self.teacher, self.code, self.place(name).seat.key)

    def appeal(self, name, case):
        disputes.appeal(self.place(name).desk, case.reference, "Look again.")
        return self.stored(name)

    def stored(self, name):
        """The applicant's case as officers see it."""
        place = self.place(name)
        return cases.latest(self.workspace, place.class_)[place.seat.key]

    @property
    def board(self):
        return teaching.board(self.teacher, self.code)

    @property
    def pairs(self):
        return [(pair.applicant, pair.officer) for pair in self.board.pairs]

    def journey(self, name):
        place = self.place(name)
        return students.journey_of(place.desk, place.seat.brief)

    def file(self, name):
        """Claim what the brief can prove."""
        brief = self.place(name).seat.brief
        journey = self.journey(name)
        for field, value in brief.provable.items():
            (Editing(journey).correct if brief.kind == "wrong_entry" else Editing(journey).offer)(field, value)
        uploads = [brief.document] if brief.document else []
        disputes.file(self.place(name).desk, journey.to_file, name=journey.personal.name, uploads=uploads)
        return self.stored(name)

    def decide(self, name, case, outcome):
        desk = self.place(name).desk
        if case.claims:
            answers = {claim.key: {"answer": "accepted", "reason": "Seen."} for claim in case.claims}
            case = officer_steps.rule(desk, case.reference, case.version, answers)
        return officer_steps.decide(desk, case.reference, case.version, outcome, "Reasons.")
