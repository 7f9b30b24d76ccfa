"""What a phone must download before it shows anything."""

import pytest

from tests.browser.actions import see
from tests.browser.words import words

FORWARDED = {"Via": "1.1 proxy", "X-Forwarded-For": "192.0.2.1"}


@pytest.mark.parametrize("headers", [{}, FORWARDED], ids=["direct", "proxied"])
def test_a_first_visit_takes_little_more_than_a_megabyte(new_page, demo, headers):
    page = new_page(390, extra_http_headers=headers)
    finished = []
    page.on("requestfinished", lambda request: finished.append(request))
    page.goto(demo.address)
    see(page, words("journey.demo-open"))
    loaded = page.evaluate(
        "document.fonts.ready.then(all => [...all].filter(f => f.status == 'loaded').map(f => f.family))"
    )
    assert "Contest Headings" in loaded
    assert "Source Serif" not in loaded
    assert 500_000 < sum(request.sizes()["responseBodySize"] for request in finished) < 1_200_000
