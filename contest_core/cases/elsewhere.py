"""Letters to a lender that does not run Contest. There is no model here, and so no verdict."""

from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from typing import Any, Literal

from contest_core.cases.deadlines import Deadlines
from contest_core.judging.verdict.guidance import law_of
from contest_core.wording import Text

Kind = Literal["request", "reminder", "complaint"]
#: From this day on, Directive 2023/2225 applies.
_DIRECTIVE = date(2026, 11, 20)
_US_TO_ASK = timedelta(days=60)
_US_TO_ANSWER = timedelta(days=30)
_UK_TO_ASK = timedelta(days=28)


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
    def law(self) -> str:
        return law_of(self.country)

    @property
    def due(self) -> date | None:
        """None where the law sets the lender no time."""
        if self.law != "us":
            return Deadlines(country=self.country).due(self.arrives)
        return None if self.reasons_given or self.is_late else self.arrives + _US_TO_ANSWER

    @property
    def is_late(self) -> bool:
        """Whether the time has passed to ask for the reasons (US) or for the agency's name (UK)."""
        return self.law != "eu" and self.arrives - self.refused > (_US_TO_ASK if self.law == "us" else _UK_TO_ASK)

    def notes(self) -> list[str]:
        late = [Text(f"elsewhere.late.{self.law}")] if self.is_late else []
        return [Text(f"elsewhere.note.{self.law}"), *late]

    def letter(self, kind: Kind) -> str:
        """As text to edit. What was not given is a gap in brackets."""
        name = self.name or Text("elsewhere.gap.name")
        lender = self.lender or Text("elsewhere.gap.lender")
        facts = {
            "refused": self.refused,
            "arrives": self.arrives,
            "due": self.due,
            "lender": ", ".join(filter(None, map(str.strip, lender.splitlines()))),
        }
        to = Text(f"elsewhere.authority.{self.law}") if kind == "complaint" and self.law != "uk" else lender
        subject = [
            Text(f"elsewhere.subject.{kind}"),
            self.reference and Text("elsewhere.reference", reference=self.reference),
        ]
        timed = "due" if self.due else "open"
        if kind == "request":
            body = self._request()
        elif kind == "reminder":
            body = [Text(f"elsewhere.reminder.{timed}", **facts)]
        else:
            body = [
                Text(
                    f"elsewhere.complaint.{self.law}",
                    unanswered=Text(f"elsewhere.unanswered.{timed}", **facts),
                    **facts,
                )
            ]
        head = [
            f"{name}\n{self.address or Text('elsewhere.gap.address')}",
            to,
            Text("elsewhere.gap.date"),
            "\n".join(filter(None, subject)),
        ]
        return "\n\n".join([*head, Text("elsewhere.greeting"), *body, f"{Text('elsewhere.closing')}\n{name}"])

    def _request(self) -> list[str]:
        if self.law == "us":
            asks = ["report.us", "changes", "review.us"]
            asks.insert(0, "reasons.us" if self.due else "reasons.us-favour")
        else:
            asks = [f"data.{self.law}", "reasons" if self.how == "person" else f"logic.{self.law}", "changes"]
            asks.append("review.again" if self.how == "person" else f"review.{self.law}")
            asks += ["review.directive"] * (self.law == "eu" and self.how != "person" and self.refused >= _DIRECTIVE)
            asks += ["agency.uk"] * (self.law == "uk" and not self.is_late)
        points: list[str] = [
            Text(f"elsewhere.ask.{what}.{how}" if how else f"elsewhere.ask.{what}")
            for what, _, how in (ask.partition(".") for ask in asks)
        ]
        points += [Text(f"elsewhere.wrong.{self.law}", words=self.wrong.strip())] if self.wrong.strip() else []
        points += [Text("elsewhere.evidence", words=self.evidence.strip())] if self.evidence.strip() else []
        numbered = [f"{place}. {point}" for place, point in enumerate(points, 1)]
        closing = Text(f"elsewhere.answer.{self.law if self.due else 'open'}")
        return [Text("elsewhere.opening", refused=self.refused), *numbered, closing]

    def calendar(self) -> bytes:
        """The day by which the lender must answer."""
        import icalendar

        about: dict[str, Any] = {"summary": Text("elsewhere.event"), "description": Text("elsewhere.event-detail")}
        event = icalendar.Event.new(start=self.due, stamp=datetime.now(UTC), **about)
        (calendar := icalendar.Calendar.new(prodid="-//Contest//EN")).add_component(event)
        return calendar.to_ical()
