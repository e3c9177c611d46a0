"""The lines of a PDF's pages, in the order in which the file draws them."""

import math
import re
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import closing
from ctypes import c_double
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median
from typing import NamedTuple

import pypdfium2 as pdfium
from pypdfium2 import raw

from erica_plugins.errors import InputError
from erica_plugins.text.segmentation import MAX_CHARACTERS

MAX_PAGES = 10_000

# PDFium gives a hyphen at the end of a line as U+0002, with no line break after it.
_LINE = re.compile(r"[^\s\x02](?:[^\r\n\x02]*[^\s\x02])?(?:[ ]*\x02)?")
_LIGATURE = re.compile("[\ufb00-\ufb06]")
_CONTROL = re.compile("[\x00-\x08\x0e-\x1f\ufffe\uffff]")
# After one or two letters, a raised number is more often a power than a footnote's mark.
_NOTE_MARK = re.compile(r"(?:(?<=[^\W\d]{3})|(?<=[.,;:!?)\"”’]))\s*(\d{1,3})(?!\w)")
_LOCKED = (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY)
_PDFIUM_LOCK = threading.Lock()  # No two threads may call it at once, even on two documents.


@dataclass(frozen=True, eq=False)
class Line:
    """Lengths are in points, on the page turned so that the line reads from left to right."""

    text: str
    page: int
    left: float
    right: float
    top: float
    """From the top of the page to the baseline."""
    bottom: float
    """From the baseline to the bottom of the page."""
    size: float

    @property
    def width(self) -> float:
        return self.right - self.left

    def has_size(self, size: float) -> bool:
        return math.isclose(self.size, size, rel_tol=0.06)


class Page(NamedTuple):
    lines: list[Line]
    has_picture: bool


def read_pages(content: bytes) -> list[Page]:
    with _PDFIUM_LOCK:
        try:
            with closing(pdfium.PdfDocument(content)) as document:
                return list(_pages(document))
        except pdfium.PdfiumError as error:
            if error.err_code in _LOCKED:
                raise InputError(
                    "is locked (encrypted) with a password; save a copy without one"
                ) from None
            raise InputError("is not a PDF, or is damaged or cut off") from None


def _pages(document: pdfium.PdfDocument) -> Iterator[Page]:
    if len(document) > MAX_PAGES:
        raise InputError(f"has {len(document):,} pages, and the limit is {MAX_PAGES:,}")
    length = 0
    for number, page in enumerate(document):
        with closing(page):
            letters = page.get_textpage()
            if (length := length + letters.count_chars()) > MAX_CHARACTERS:
                raise InputError(
                    f"has over {MAX_CHARACTERS:,} characters, the limit, by page {number + 1}"
                )
            lines = _Letters(letters, number).lines()
            # A scan may have a line or two of text stamped on it.
            pictures = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE]) if len(lines) < 5 else ()
            yield Page(lines, any(True for _ in pictures))


class _Letters:
    def __init__(self, letters: pdfium.PdfTextPage, page: int) -> None:
        self._raw, self._page, self._box = letters.raw, page, letters.page.get_bbox()
        codes = (raw.FPDFText_GetUnicode(self._raw, i) for i in range(letters.count_chars()))
        self._text = "".join(chr(code) if code <= 0x10FFFF else "\ufffd" for code in codes)
        self._letters = letters

    def lines(self) -> list[Line]:
        marks = {i for m in _NOTE_MARK.finditer(self._text) if self._is_mark(m) for i in _at(m)}
        rows: list[list[Line]] = []
        for match in _LINE.finditer(self._text):
            indexes = [i for i in _at(match) if i not in marks]
            if not (text := _clean("".join(self._text[i] for i in indexes))):
                continue
            line = self._line(text, [i for i in indexes if not self._text[i].isspace()])
            if rows and _is_beside(rows[-1][-1], line):
                rows[-1].append(line)
            else:
                rows.append([line])
        return list(map(_joined, rows))

    def _is_mark(self, match: re.Match[str]) -> bool:
        word, number = match.start() - 1, match.start(1)
        if self._size(number) > 0.85 * (size := self._size(word)):
            return False
        return 0.15 * size < self._origin(number)[1] - self._origin(word)[1] < size

    def _line(self, text: str, indexes: list[int]) -> Line:
        # One raised or enlarged letter must not decide for the line.
        samples = indexes[len(indexes) // 6 :: len(indexes) // 3 + 1]
        matrix = self._matrix(samples[0])
        direction = complex(matrix.a, matrix.b) or 1
        turn = abs(direction) / direction

        def corners(box: tuple[float, ...]) -> list[complex]:
            return [complex(x, y) * turn for x in box[::2] for y in box[1::2]]

        ends = corners(self._letters.get_charbox(indexes[0]))
        ends += corners(self._letters.get_charbox(indexes[-1]))
        heights = [corner.imag for corner in corners(self._box)]
        baseline = median((complex(*self._origin(index)) * turn).imag for index in samples)
        return Line(
            text,
            self._page,
            min(corner.real for corner in ends),
            max(corner.real for corner in ends),
            max(heights) - baseline,
            baseline - min(heights),
            median(map(self._size, samples)),
        )

    def _matrix(self, index: int) -> raw.FS_MATRIX:
        matrix = raw.FS_MATRIX()
        raw.FPDFText_GetMatrix(self._raw, index, matrix)
        return matrix

    def _size(self, index: int) -> float:
        matrix = self._matrix(index)
        return abs(raw.FPDFText_GetFontSize(self._raw, index)) * math.hypot(matrix.c, matrix.d) or 1

    def _origin(self, index: int) -> tuple[float, float]:
        x, y = c_double(), c_double()
        raw.FPDFText_GetCharOrigin(self._raw, index, x, y)
        return x.value, y.value


def _at(match: re.Match[str]) -> range:
    return range(*match.span())


def _clean(text: str) -> str:
    paired = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    spelt = _LIGATURE.sub(lambda match: unicodedata.normalize("NFKC", match[0]), paired)
    return " ".join(_CONTROL.sub("", spelt.replace("\x02", "-")).split())


def _is_beside(first: Line, second: Line) -> bool:
    """PDFium also breaks a line around raised and lowered letters."""
    size = max(first.size, second.size)
    return abs(first.top - second.top) < 0.6 * size and -size < second.left - first.right < 2 * size


def _joined(row: list[Line]) -> Line:
    texts = [row[0].text]
    for before, line in pairwise(row):
        texts += [" " * (line.left - before.right > 0.2 * max(line.size, before.size)), line.text]
    longest = max(row, key=lambda line: len(line.text))
    return replace(longest, text="".join(texts), left=row[0].left, right=row[-1].right)
