"""What may be attached to a case. Attachments are only ever downloaded, never shown or opened."""

import hashlib
import re
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

from contest_core.cases.case import Attachment
from contest_core.errors import InputError
from contest_core.wording import Text

MAX_MEGABYTES = 10
MAX_COUNT = 20
#: How a file of each type starts.
TYPES = {"pdf": b"%PDF-", "png": b"\x89PNG", "jpg": b"\xff\xd8\xff", "jpeg": b"\xff\xd8\xff", "txt": b""}
_LONGEST_NAME = 200


class Upload(NamedTuple):
    name: str
    content: bytes


def limits() -> Text:
    return Text("cases.upload.limits", megabytes=MAX_MEGABYTES, files=MAX_COUNT)


def describe(uploads: Sequence[Upload], present: Sequence[Attachment] = ()) -> tuple[Attachment, ...]:
    """Check all uploads, and number them after those that the case has."""
    faults = ((upload.name[:_LONGEST_NAME], _fault(upload)) for upload in uploads)
    problems = [Text("common.at", place=name, fault=fault) for name, fault in faults if fault]
    if len(present) + len(uploads) > MAX_COUNT:
        problems.append(Text("cases.upload.too-many", count=len(present) + len(uploads), most=MAX_COUNT))
    if problems:
        raise InputError(*problems)
    return tuple(
        Attachment(number=number, name=name, size=len(content), sha256=hashlib.sha256(content).hexdigest())
        for number, (name, content) in enumerate(uploads, len(present) + 1)
    )


def _fault(upload: Upload) -> str:
    suffix = upload.name.rpartition(".")[2].lower()
    start = TYPES.get(suffix)
    if start is None or "." not in upload.name:
        return Text("cases.upload.type")
    if len(upload.name) > _LONGEST_NAME:
        return Text("cases.upload.long-name", most=_LONGEST_NAME)
    if not upload.content:
        return Text("cases.upload.empty")
    if len(upload.content) > MAX_MEGABYTES * 2**20:
        return Text("cases.upload.large", most=MAX_MEGABYTES)
    if not upload.content.startswith(start):
        return Text("cases.upload.content", suffix=suffix)
    return ""


def _safe(character: str) -> str:
    is_letter_mark_or_number = unicodedata.category(character)[0] in "LMN"
    if is_letter_mark_or_number or character in ".- ":
        return character
    return "_"


def file_name(attachment: Attachment) -> str:
    """A name to save it under, which no system reads as a path. The case keeps the name as it was given."""
    kept = "".join(map(_safe, attachment.name))
    return f"{attachment.number}-{re.sub(r'[._]{2,}', '.', kept).lstrip('.')}"
