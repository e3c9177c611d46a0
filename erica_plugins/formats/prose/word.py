"""The text of a Word document."""

import zipfile
import zlib
from collections.abc import Iterator
from io import BytesIO
from typing import Any

import docx
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.opc.exceptions import OpcError
from docx.oxml import parse_xml
from docx.oxml.ns import nsmap, qn
from lxml import etree

from erica_plugins.errors import InputError

MAX_GROWTH = 50_000_000
"""Bytes gained by unpacking. Pictures gain almost none."""
MAX_PARTS = 10_000

_OLE_FILE = b"\xd0\xcf\x11\xe0"
_NOTES = (RELATIONSHIP_TYPE.FOOTNOTES, RELATIONSHIP_TYPE.ENDNOTES)
_NAMESPACES = nsmap | {"mc": "http://schemas.openxmlformats.org/markup-compatibility/2006"}
# Deleted and hidden text, and the second copy of a text box that Word keeps for old readers.
_UNSEEN = etree.XPath(
    ".//*[self::w:del or self::w:moveFrom or self::mc:Fallback"
    " or self::w:r[w:rPr/w:vanish[not(@w:val = '0' or @w:val = 'false' or @w:val = 'off')]]]",
    namespaces=_NAMESPACES,
)
_PARAGRAPH, _RUN, _ROW = map(qn, ("w:p", "w:r", "w:tr"))
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    etree.LxmlError,
    OpcError,
)


def read_docx(path: str, content: bytes) -> dict[str, Any]:
    """The body, then the footnotes and endnotes. Headers, footers and comments are left out."""
    if content.startswith(_OLE_FILE):
        raise InputError(
            "is locked (encrypted) with a password, or is in Word's old format; "
            "save it as .docx without a password"
        )
    try:
        _check_package(content)
        document = docx.Document(BytesIO(content))
        related = document.part.rels.values()
        notes = [parse_xml(rel.target_part.blob) for rel in related if rel.reltype in _NOTES]
        parts = [document.element.body, *notes]
    except InputError:
        raise
    except (*_DAMAGE, AttributeError, NotImplementedError):
        raise InputError("is not a Word document, or is damaged or cut off") from None
    for part in parts:
        for unseen in _UNSEEN(part):
            unseen.getparent().remove(unseen)
    if not (text := "\n\n".join(block for part in parts for block in _blocks(part))):
        raise InputError("has no text; if it holds scans, run OCR on them first")
    return {"text": text}


def _check_package(content: bytes) -> None:
    with zipfile.ZipFile(BytesIO(content)) as package:
        parts = package.infolist()
        size = sum(part.file_size for part in parts)
        if size - len(content) > MAX_GROWTH:
            raise InputError(
                f"unpacks to {size:,} bytes, as a zip bomb does; "
                f"the limit is {MAX_GROWTH:,} more than the file's own size"
            )
        if len(parts) > MAX_PARTS:
            raise InputError(f"has {len(parts):,} parts, and the limit is {MAX_PARTS:,}")
        if any(part.flag_bits & 1 for part in parts):
            raise InputError("is locked (encrypted) with a password; save a copy without one")
        # Word uses no other method, and for these `testzip` cheaply finds a size that lies.
        methods = {part.compress_type for part in parts}
        if methods - {zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED} or package.testzip():
            raise zipfile.BadZipFile


def _blocks(parent: Any) -> Iterator[str]:
    """python-docx's own `paragraphs` skip content controls, tracked insertions and text boxes."""
    for element in parent:
        if element.tag == _PARAGRAPH:
            runs = (r for r in element.iter(_RUN) if next(r.iterancestors(_PARAGRAPH)) is element)
            if text := "".join(run.text for run in runs).strip():
                yield text
            yield from _blocks(element)
        elif element.tag == _ROW:
            cells = [list(_blocks(cell)) for cell in element]
            blocks = [block for cell in cells for block in cell]
            # Cells of several paragraphs lay out a page, and do not make a record.
            is_record = all(len(cell) <= 1 for cell in cells)
            yield from [", ".join(blocks)] if blocks and is_record else blocks
        else:
            yield from _blocks(element)
