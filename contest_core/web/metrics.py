"""Figures for Prometheus. They are counts, and their labels come from fixed lists."""

from collections.abc import Iterator
from typing import get_args

from prometheus_client import CollectorRegistry, Histogram, generate_latest
from prometheus_client.core import GaugeMetricFamily

from contest_core.cases.case import Status
from contest_core.desk import Desk
from contest_core.desk.casework import officer_steps, post

_own = CollectorRegistry()
_requests = Histogram("contest_request_seconds", "Requests to this process.", ["route", "status"], registry=_own)


def count(route: str, status: int, seconds: float) -> None:
    _requests.labels(route, status).observe(seconds)


class _Stored:
    def __init__(self, desk: Desk) -> None:
        self.totals = officer_steps.totals(desk)
        self.to_post = post.count(desk)

    def collect(self) -> Iterator[GaugeMetricFamily]:
        by_status, overdue, unsent = self.totals
        cases = GaugeMetricFamily("contest_cases", "Cases by status.", labels=["status"])
        for status in get_args(Status):
            cases.add_metric([status], by_status.get(status, 0))
        outbox = GaugeMetricFamily("contest_outbox", "Unsent mail and webhooks.", labels=["state"])
        for state in ("waiting", "failed"):
            outbox.add_metric([state], unsent.get(state, 0))
        yield from (
            cases,
            GaugeMetricFamily("contest_cases_overdue", "Open cases past their deadline.", overdue.open_cases),
            GaugeMetricFamily("contest_erasures_overdue", "Closed cases that are late to be erased.", overdue.erasures),
            outbox,
            GaugeMetricFamily("contest_letters_to_post", "Letters that wait for an officer to post.", self.to_post),
        )


def exposition(desk: Desk) -> bytes:
    return generate_latest(_own) + generate_latest(_Stored(desk))
