"""Mail servers that refuse, hang or ask for encryption, and a certificate for them. All are on loopback."""

import ipaddress
import socket
import ssl
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta

import sqlalchemy as sa
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from cryptography.hazmat.primitives.asymmetric import ec

from contest_core.desk.upkeep import admin
from contest_core.store import tables


def use_server(office, port, security="none", **more):
    admin.configure(office.operator, {"mail": {"host": "127.0.0.1", "port": port, "security": security, **more}})


def confirmation_token(office, holder):
    """From the mail that still waits, as if it had arrived."""
    waiting = sa.select(tables.outbox.c.content).filter_by(holder=holder, state="waiting")
    with office.operator.database.reading() as connection:
        (content,) = (text for text in connection.scalars(waiting) if "?confirm=" in text)
    return content.partition("?confirm=")[2].partition("\\")[0]


def refuse(server, answers):
    """From now on the server gives these answers, by address."""

    async def answer(_server, _session, envelope, address, _options):
        if address in answers:
            return answers[address]
        envelope.rcpt_tos.append(address)
        return "250 OK"

    server.handler.handle_RCPT = answer


@contextmanager
def hanging_port():
    """It takes connections, and never says a word."""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        yield silent.getsockname()[1]


def certified(folder):
    """A server's context for 127.0.0.1, and the file with which a client can trust it."""
    key = ec.generate_private_key(ec.SECP256R1())
    name = x509.Name([x509.NameAttribute(x509.NameOID.COMMON_NAME, "A test server")])
    now = datetime.now(UTC)
    builder = x509.CertificateBuilder(name, name, key.public_key(), 1, now - timedelta(1), now + timedelta(1))
    loopback = x509.SubjectAlternativeName([x509.IPAddress(ipaddress.ip_address("127.0.0.1"))])
    certificate = builder.add_extension(loopback, critical=False).sign(key, hashes.SHA256())
    pem = serialization.Encoding.PEM
    public = folder / "certificate.pem"
    public.write_bytes(certificate.public_bytes(pem))
    private = folder / "key.pem"
    private.write_bytes(key.private_bytes(pem, serialization.PrivateFormat.PKCS8, serialization.NoEncryption()))
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(public, private)
    return context, public
