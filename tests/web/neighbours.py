"""A mail server and a webhook receiver, on loopback."""

import email.policy
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from aiosmtpd.controller import Controller
from standardwebhooks import Webhook

from tests.servers import free_port


def eventually(found):
    deadline = time.monotonic() + 90
    while not (result := found()):
        assert time.monotonic() < deadline, "The wait ran out."
        time.sleep(0.1)
    return result


class Mailbox(list):
    async def handle_DATA(self, _server, _session, envelope):  # noqa: N802
        self.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def wait_for(self, address, words):
        return eventually(lambda: next((m for m in self if m["To"] == address and words in m["Subject"]), None))


@contextmanager
def mail_server(**options):
    (server := Controller(Mailbox(), "127.0.0.1", free_port(), **options)).start()
    try:
        yield server
    finally:
        server.stop()


class Receiver:
    def __init__(self):
        self.port = free_port()
        self.secret = ""
        self.status = 204
        self.headers = {}
        self.seen = []
        self.last = None
        self.url = f"http://127.0.0.1:{self.port}/hook"
        self.may_answer = threading.Event()
        self.may_answer.set()

    def of_type(self, kind):
        return [event for _, event in self.seen if event["type"] == kind]

    def verify_last(self, secret):
        Webhook(secret).verify(*self.last)

    @contextmanager
    def running(self, tls=None):
        receiver = self

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                body = self.rfile.read(int(self.headers["content-length"]))
                receiver.last = body, dict(self.headers)
                event = Webhook(receiver.secret).verify(body, dict(self.headers))
                receiver.seen.append((self.headers["webhook-id"], event))
                receiver.may_answer.wait(60)
                self.send_response(receiver.status)
                self.send_header("Location", receiver.url)
                for header in receiver.headers.items():
                    self.send_header(*header)
                self.end_headers()

            def log_message(self, *_):
                pass

        with ThreadingHTTPServer(("127.0.0.1", self.port), Handler) as server:
            if tls:
                server.socket = tls.wrap_socket(server.socket, server_side=True)
            threading.Thread(target=server.serve_forever, args=[0.05], daemon=True).start()
            yield self
            server.shutdown()
