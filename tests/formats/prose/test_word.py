import struct
import zipfile
from io import BytesIO

import docx
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.opc.part import Part
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from tests.formats.prose.helpers import paragraphs_of, source_of


def saved(document):
    document.save(file := BytesIO())
    return file.getvalue()


def run(text, properties=""):
    return f'<w:r>{properties}<w:t xml:space="preserve">{text}</w:t></w:r>'


def test_all_that_word_shows_in_its_order(tmp_path):
    document = docx.Document()
    document.sections[0].header.paragraphs[0].text = "Confidential"
    table = document.add_table(2, 3)
    table.cell(0, 0).merge(table.cell(0, 1)).text = "Ilsa Voss"
    table.cell(0, 2).text = "1990"
    box = f"<w:r><w:pict><w:txbxContent><w:p>{run('Boxed.')}</w:p></w:txbxContent></w:pict></w:r>"
    paragraph = (
        f"<w:hyperlink>{run('Kelvar')}</w:hyperlink>{box}<w:ins>{run(' grew')}</w:ins>"
        f"<w:moveFrom>{run(' fell')}</w:moveFrom>{run(' not', '<w:rPr><w:vanish/></w:rPr>')}"
    )
    control = f"<w:sdt {nsdecls('w')}><w:sdtContent><w:p>{paragraph}</w:p></w:sdtContent></w:sdt>"
    document.element.body.insert(1, parse_xml(control))
    note = f"<w:footnote><w:p>{run('Noted.')}</w:p></w:footnote>"
    notes = f"<w:footnotes {nsdecls('w')}>{note}</w:footnotes>"
    part = Part(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes.encode())
    document.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
    found = paragraphs_of(tmp_path / "a.docx", saved(document))
    assert found == ["Ilsa Voss, 1990", "Kelvar grew", "Boxed.", "Noted."]


def test_a_zip_bomb_is_refused_whatever_size_it_claims(tmp_path):
    with zipfile.ZipFile(file := BytesIO(saved(docx.Document())), "a") as package:
        package.writestr("word/media/a.png", bytes(60_000_000), zipfile.ZIP_DEFLATED, 1)
    assert "zip bomb" in source_of(tmp_path / "a.docx", file.getvalue()).problem
    lying = file.getvalue().replace(struct.pack("<I", 60_000_000), struct.pack("<I", 60))
    assert "damaged" in source_of(tmp_path / "a.docx", lying).problem


def test_a_document_with_no_text_says_so(tmp_path):
    assert "has no text" in source_of(tmp_path / "a.docx", saved(docx.Document())).problem
