"""Letters to a lender that does not run Contest. There is no model here, and so no verdict."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal

from contest_core.cases.deadlines import Deadlines
from contest_core.judging.verdict.guidance import CREDIT_DIRECTIVE_APPLIES, law_of
from contest_core.wording import Text

Kind = Literal["request", "reminder", "complaint"]
_TO_ASK = {"us": timedelta(days=60), "uk": timedelta(days=28)}
_US_TO_ANSWER = timedelta(days=30)


def gaps_in(letter: str) -> list[str]:
    """What is still in square brackets."""
    return list(dict.fromkeys(re.findall(r"\[[^\[\]\n]{1,80}\]", letter)))


def _without_blank_lines(address: str) -> str:
    return "\n".join(filter(None, map(str.strip, address.splitlines())))


@dataclass(frozen=True)
class Situation:
    country: str
    #: When they learned of the refusal, and when the lender gets their request.
    refused: date
    arrives: date
    how: Literal["automated", "person", "unknown"] = "unknown"
    reasons_given: bool = False
    name: str = ""
    address: str = ""
    lender: str = ""
    reference: str = ""
    wrong: str = ""
    evidence: str = ""

    @property
    def law(self) -> Literal["eu", "us", "uk"]:
        law = law_of(self.country)
        if law == "unknown":
            raise ValueError(f"There are no letters for {self.country}.")
        return law

    @property
    def due(self) -> date | None:
        """None where the law sets the lender no time."""
        if self.law != "us":
            return Deadlines(country=self.country).due(self.arrives)
        if self.reasons_given or self.is_late:
            return None
        return self.arrives + _US_TO_ANSWER

    @property
    def is_late(self) -> bool:
        """Whether the time has passed to ask for the reasons (US) or for the agency's name (UK)."""
        return self.law in _TO_ASK and self.arrives - self.refused > _TO_ASK[self.law]

    def notes(self) -> list[str]:
        law = self.law
        notes: list[str] = [Text(f"elsewhere.note.{law}")]
        if law != "eu" and self.is_late:
            notes.append(Text(f"elsewhere.late.{law}"))
        return notes

    def letter(self, kind: Kind) -> str:
        """As text to edit. What was not given is a gap in brackets."""
        law = self.law
        name = self.name or Text("elsewhere.gap.name")
        address = _without_blank_lines(self.address) or Text("elsewhere.gap.address")
        lender = _without_blank_lines(self.lender) or Text("elsewhere.gap.lender")
        to = lender
        if kind == "complaint" and law != "uk":
            to = Text(f"elsewhere.authority.{law}")
        subject: list[str] = [Text(f"elsewhere.subject.{kind}")]
        if self.reference:
            subject.append(Text("elsewhere.reference", reference=self.reference))
        head = [f"{name}\n{address}", to, Text("elsewhere.gap.date"), "\n".join(subject)]
        farewell = Text("papers.closing-us" if law == "us" else "elsewhere.closing")
        closing = f"{farewell}\n{name}"
        return "\n\n".join([*head, Text("elsewhere.greeting"), *self._body(kind, lender), closing])

    def _body(self, kind: Kind, lender: str) -> list[str]:
        if kind == "request":
            return self._request()
        facts = {
            "refused": self.refused,
            "arrives": self.arrives,
            "due": self.due,
            "lender": ", ".join(filter(None, map(str.strip, lender.splitlines()))),
        }
        timed: Literal["due", "open"] = "due" if self.due else "open"
        if kind == "reminder":
            return [Text(f"elsewhere.reminder.{timed}", **facts)]
        unanswered = Text(f"elsewhere.unanswered.{timed}", **facts)
        return [Text(f"elsewhere.complaint.{self.law}", unanswered=unanswered, **facts)]

    def _request(self) -> list[str]:
        points = self._asks()
        if self.wrong.strip():
            points.append(Text(f"elsewhere.wrong.{self.law}", words=self.wrong.strip()))
        if self.evidence.strip():
            points.append(Text("elsewhere.evidence", words=self.evidence.strip()))
        numbered = [f"{place}. {point}" for place, point in enumerate(points, 1)]
        closing = Text(f"elsewhere.answer.{self.law}") if self.due else Text("elsewhere.answer.open")
        return [Text("elsewhere.opening", refused=self.refused), *numbered, closing]

    def _asks(self) -> list[str]:
        law = self.law
        changes = Text("elsewhere.ask.changes")
        if law == "us":
            reasons = Text("elsewhere.ask.reasons.us" if self.due else "elsewhere.ask.reasons.us-favour")
            return [reasons, Text("elsewhere.ask.report.us"), changes, Text("elsewhere.ask.review.us")]
        asks: list[str] = [Text(f"elsewhere.ask.data.{law}")]
        if self.how == "person":
            asks += [Text("elsewhere.ask.reasons"), changes, Text("elsewhere.ask.review.again")]
        else:
            asks += [Text(f"elsewhere.ask.logic.{law}"), changes, Text(f"elsewhere.ask.review.{law}")]
            if law == "eu" and self.refused >= CREDIT_DIRECTIVE_APPLIES:
                asks.append(Text("elsewhere.ask.review.directive"))
        if law == "uk" and not self.is_late:
            asks.append(Text("elsewhere.ask.agency.uk"))
        return asks

    def calendar(self) -> bytes:
        """The day by which the lender must answer."""
        import icalendar

        about: dict[str, Any] = {"summary": Text("elsewhere.event"), "description": Text("elsewhere.event-detail")}
        event = icalendar.Event.new(start=self.due, stamp=datetime.now(UTC), **about)
        calendar = icalendar.Calendar.new(prodid="-//Contest//EN")
        calendar.add_component(event)
        return calendar.to_ical()
