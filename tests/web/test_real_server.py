"""A real server, driven as a loan system would, with real neighbours."""

import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from pathlib import Path

import httpx
import pytest

from contest_core.desk.access import keys
from contest_core.desk.casework import addresses, disputes, officer_steps, records
from contest_core.desk.decisions import stored_decisions
from contest_core.desk.messages import outbox, webhooks
from contest_core.desk.upkeep import admin
from tests.notices import give_details
from tests.office import PROOF, pdf_text
from tests.servers import CONTEST, serving
from tests.web.neighbours import Receiver, eventually, mail_server

DESK = [*CONTEST, "serve", "--mode", "desk"]
APPLICANT = "applicant@example.org"
OFFICER = "officer@example.org"


def client(office, address):
    key = keys.add(office.operator, f"system {address[-5:]}".replace(":", ""), ["decisions", "cases"])
    return httpx.Client(
        base_url=f"{address}/api/v1", headers={"Authorization": f"Bearer {key}"}, trust_env=False, timeout=90
    )


@pytest.mark.parametrize("office", ["postgresql"], indirect=True)
def test_decision_notice_dispute_proof_overturn_and_webhook(office, folder):
    record = dict(office.workspace.dataset.applicant(735).values)
    with mail_server() as smtp, Receiver().running() as receiver, serving(DESK, folder) as address:
        mailbox = smtp.handler
        api = client(office, address)
        server = {"host": "127.0.0.1", "port": smtp.port, "security": "none"}
        give_details(office)
        admin.configure(office.operator, {"mail": server, "public_url": address})
        receiver.secret = webhooks.add(office.operator, receiver.url)

        def confirm(who):
            link = mailbox.wait_for(who, "Confirm").get_content()
            addresses.confirm(office.visitor, re.search(r"\?confirm=(\S+)", link)[1])

        office.hire(office.first)
        addresses.state(office.first, OFFICER)
        confirm(OFFICER)

        def twice_at_once(path, body):
            with ThreadPoolExecutor(2) as pool:
                sent = list(pool.map(lambda _: api.post(path, json=body, headers={"Idempotency-Key": path}), "ab"))
            assert [answer.status_code for answer in sent] == [201, 201]
            assert sent[0].json() == sent[1].json()
            return sent[0].json()

        made = twice_at_once("/decisions", {"id": "2026/7", "record": record, "name": "Secret Name"})
        assert made["access_url"] == f"{address}/?access={made['access_code']}"
        notice = pdf_text(api.get("/decisions/2026/7/notice").content)
        assert all(text in notice for text in (made["access_code"], *(why["text"] for why in made["reasons"])))
        dispute = {
            "application": "2026/7",
            "statement": "Six months.",
            "correct": {"duration": 6},
            "contact": APPLICANT,
        }
        case = records.read(office.first, twice_at_once("/cases", dispute)["reference"])
        assert stored_decisions.count(office.first) == 1
        assert len(api.get("/cases").json()["items"]) == 1

        assert case.reference in mailbox.wait_for(OFFICER, "needs attention").get_content()
        confirm(APPLICANT)
        mailbox.wait_for(APPLICANT, "received")
        office.rule(case, "proof_requested")
        mailbox.wait_for(APPLICANT, "need something")
        disputes.answer(office.holder(office.enter(made["access_code"])), case.reference, "Here.", [PROOF])
        officer_steps.extend(office.first, case.reference, records.read(office.first, case.reference).version, "Busy.")
        mailbox.wait_for(APPLICANT, "more time")
        office.decide(office.rule(case, "accepted"), "overturned")
        mailbox.wait_for(APPLICANT, "decided")

        about = {"reference": case.reference, "application": "2026/7"}
        (corrected,) = eventually(lambda: receiver.of_type("correction.accepted"))
        assert corrected["data"] == about | {"field": "duration", "recorded": record["duration"], "value": 6}
        assert eventually(lambda: receiver.of_type("case.decided"))[0]["data"]["outcome"] == "overturned"
        assert len(receiver.of_type("case.filed")) == 1
        assert api.get(f"/cases/{case.reference}").json()["outcome"] == "overturned"
        assert "overturned" in pdf_text(api.get(f"/cases/{case.reference}/letter").content)
        assert not re.search("Secret|2026/7|Six|overturn", " ".join(m.get_content() + m["Subject"] for m in mailbox))
    assert admin.verify(office.operator).faults == []
    assert "Traceback" not in (folder.parent / "server.log").read_text()


def test_an_event_outlives_a_receiver_that_is_down_and_a_server_that_is_killed(office, folder):
    receiver = Receiver()
    receiver.secret = webhooks.add(office.operator, receiver.url)
    office.code(735)
    with receiver.running():
        receiver.may_answer.clear()
        with serving(DESK, folder) as address:
            assert client(office, address).post("/cases", json={"application": "735"}).status_code == 201
            eventually(lambda: receiver.seen)
        receiver.may_answer.set()  # too late: the server was killed before it could note the delivery
    office.now += timedelta(minutes=10)
    assert outbox.deliver(office.operator) == (0, 1)
    assert outbox.unsent(office.operator)[0]["error"] == "ConnectError"
    outbox.send_again(office.operator)
    with receiver.running(), serving(DESK, folder):
        eventually(lambda: not outbox.unsent(office.operator))
    assert len(receiver.seen) == 2
    assert receiver.seen[0] == receiver.seen[1]


@pytest.mark.parametrize("office", ["sqlite"], indirect=True)
def test_the_manuals_examples_run(office, folder, tmp_path, refused):
    manual = (Path(__file__).parents[2] / "docs" / "integrating.md").read_text()
    office.code(refused[0])
    give_details(office)
    blocks = [block for block in re.findall(r"```sh\n(.*?)```", manual, re.S) if "https://" not in block]
    with serving(DESK, folder) as address:
        path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
        settings = os.environ | {"CONTEST": address, "PATH": path, "no_proxy": "*"}
        run = subprocess.run(
            ["bash", "-ec", "".join(blocks)], env=settings, cwd=tmp_path, capture_output=True, text=True
        )
    assert run.returncode == 0, run.stdout + run.stderr
    decision, notice, case, listed = json.loads(f"[{run.stdout.rpartition('}')[0].replace('}{', '},{')}}}]")
    assert decision["access_code"] == notice["access_code"]
    assert decision["access_code"] in pdf_text((tmp_path / "notice.pdf").read_bytes())
    assert listed["items"][0]["reference"] == case["reference"]
    run = pdf_text((tmp_path / "notices.pdf").read_bytes())
    assert f"Application {refused[0]}" in run
    assert "A-1001" not in run
