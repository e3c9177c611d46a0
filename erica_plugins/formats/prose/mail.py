"""The body of an e-mail."""

import email
import email.policy
import logging
import re
from collections.abc import Iterator
from typing import Any

from erica_plugins.errors import InputError
from erica_plugins.formats.prose.html_blocks import blocks_of, parse_html, text_of

logger = logging.getLogger(__name__)

_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")
_QUOTED = re.compile(r"(>[> ]*)?(.*)", re.DOTALL)


def read_mail(path: str, content: bytes) -> dict[str, Any]:
    """The subject is the title. Other headers and attached files are left out."""
    skipped: list[str] = []
    try:
        message = email.message_from_bytes(
            content.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=email.policy.default
        )
        if not message.keys():
            raise InputError("is not an e-mail: it starts with no header, such as From:")
        text = _body(message, skipped)
        subject = str(message.get("subject", "")).encode(errors="replace").decode().strip()
    except RecursionError:
        raise InputError("nests its parts too deeply") from None
    names = ", ".join(skipped)
    if not text:
        raise InputError(
            "has no text" + (f"; save its attachments as files: {names}" * bool(names))
        )
    if skipped:
        logger.warning("%s: skips attachments; to read them, save them as files: %s", path, names)
    return {"text": text} | ({"title": subject} if subject else {})


def _body(part: Any, skipped: list[str]) -> str:
    return "\n\n".join(filter(None, _bodies(part, skipped)))


def _bodies(part: Any, skipped: list[str]) -> Iterator[str]:
    kind = part.get_content_type()
    if kind in _ENCRYPTED:
        raise InputError("is locked (encrypted or sealed); save its text from your mail program")
    if kind == "multipart/alternative" and part.is_multipart():
        versions = [_body(version, skipped) for version in part.get_payload()]
        # The first is the plainest, and may be only a note that points to the others.
        longest = max(map(len, versions), default=0)
        yield next((version for version in versions if 2 * len(version) >= longest), "")
    elif part.is_multipart():
        for inner in part.get_payload():
            yield from _bodies(inner, skipped)
    elif part.is_attachment() or kind not in ("text/plain", "text/html"):
        if part.is_attachment() or (part.get_filename() and not kind.startswith("image/")):
            skipped.append(part.get_filename() or kind)
    elif kind == "text/html":
        yield text_of(blocks_of(parse_html(_decoded(part))))
    else:
        is_flowed = str(part.get_param("format", "")).lower() == "flowed"
        deletes_space = str(part.get_param("delsp", "")).lower() == "yes"
        yield "".join(_unquoted(_decoded(part), is_flowed, deletes_space)).strip()


def _decoded(part: Any) -> str:
    charset = part.get_content_charset("utf-8")
    try:
        return part.get_payload(decode=True).decode(charset)
    except (LookupError, ValueError):
        raise InputError(f"its body is not {charset} text; save it as UTF-8") from None


def _unquoted(text: str, is_flowed: bool, deletes_space: bool) -> Iterator[str]:
    """Takes `>` off quoted lines. In flowed text (RFC 3676), a last space joins two lines."""
    depth = 0
    for line in text.splitlines():
        marks, rest = _QUOTED.findall(line)[0]
        if marks.count(">") != depth:
            yield "\n"
        depth = marks.count(">")
        if is_flowed and rest.endswith(" ") and rest != "-- ":
            yield rest.removeprefix(" ")[: -1 if deletes_space else None]
        else:
            yield (rest.removeprefix(" ") if is_flowed else rest) + "\n"
