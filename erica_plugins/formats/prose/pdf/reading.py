"""The text of a PDF, and where each page starts in it."""

import logging
from bisect import bisect_left
from itertools import accumulate, chain, zip_longest
from typing import Any

from erica_plugins.errors import InputError
from erica_plugins.formats.prose.pdf.hyphens import LineJoiner
from erica_plugins.formats.prose.pdf.lines import Line, read_pages
from erica_plugins.formats.prose.pdf.paragraphs import BULLET, paragraphs
from erica_plugins.formats.prose.pdf.running_heads import running_heads
from erica_plugins.formats.prose.pdf.setting import Setting

logger = logging.getLogger(__name__)


def read_pdf(path: str, content: bytes) -> dict[str, Any]:
    pages = read_pages(content)
    lines = [line for page in pages for line in page.lines]
    if lines:
        setting = Setting(lines)
        heads = running_heads([page.lines for page in pages], setting)
        lines = [line for line in lines if line not in heads]
    if not lines:
        raise InputError("has no text; if it is a scan, run OCR on it first, as ocrmypdf does")
    read = {line.page for line in lines}
    if scans := [n + 1 for n, page in enumerate(pages) if page.has_picture and n not in read]:
        logger.warning(
            "%s: has pictures and no text on %d of its pages, such as page %d; a scan needs OCR",
            *(path, len(scans), scans[0]),
        )
    return _record(paragraphs(lines, Setting(lines)), len(pages))


def _record(found: list[list[Line]], page_count: int) -> dict[str, Any]:
    lines = list(chain.from_iterable(found))
    joiner = LineJoiner([line.text for line in lines])
    pieces = []
    for paragraph in found:
        texts = [line.text for line in paragraph]
        if bullet := BULLET.match(texts[0]):
            texts[0] = texts[0][bullet.end() :]
        for text, following in zip_longest(texts, texts[1:]):
            pieces.append(joiner.before(text, following) if following else text and f"{text}\n\n")
    text = "".join(pieces).rstrip()
    offsets = [0, *accumulate(map(len, pieces))]
    reached = list(accumulate((line.page for line in lines), max))
    starts = [min(offsets[bisect_left(reached, page)], len(text)) for page in range(page_count)]
    return {"text": text, "page_starts": starts}
