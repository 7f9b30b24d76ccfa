"""Access codes and references, in letters and digits that are hard to misread."""

import hmac
import re
import secrets

from contest_core.store.chain import digest

_ALPHABET = "0123456789ABCDEFGHJKMNPQRSTVWXYZ"


def random_letters(length: int) -> str:
    return "".join(secrets.choice(_ALPHABET) for _ in range(length))


def new_code() -> str:
    """100 random bits, which is why a fast hash is enough to store it."""
    return "-".join(random_letters(5) for _ in range(4))


def code_from(secret: bytes, seed: str) -> str:
    """As random as a new code to anyone without the secret."""
    letters = "".join(_ALPHABET[byte % 32] for byte in hmac.digest(secret, seed.encode(), "sha256")[:20])
    return "-".join(letters[start : start + 5] for start in range(0, 20, 5))


def new_reference() -> str:
    return f"C{random_letters(3)}-{random_letters(5)}"


def as_printed(typed: str) -> str:
    return re.sub(r"[\W_]", "", typed).upper().translate(str.maketrans("OIL", "011"))


def code_hash(typed: str) -> str:
    return digest(as_printed(typed))
