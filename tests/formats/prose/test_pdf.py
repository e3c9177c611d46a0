import textwrap

import pytest

from erica_plugins.formats.document_json import from_json
from erica_plugins.formats.prose.pdf import lines
from erica_plugins.formats.prose.pdf.hyphens import LineJoiner
from tests.formats.prose.helpers import FIXTURES, paragraphs_of, source_of

PICTURE = "q 200 0 0 200 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID a EI Q"
ARTICLE = (FIXTURES / "orchestra.txt").read_text().strip().split("\n\n")
FIRST = [
    "Ilsa Voss, who had sailed on ferries for many years and was",
    "tired of it, founded the firm that is now known in the north as",
]
SECOND = ["Kelvar Marine in 1990, and she still owns a third of it and", "sits on its board."]
SENTENCE = " ".join(FIRST + SECOND)


def pdf(*pages, extra=""):
    """Each page is its drawing commands."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding>>"
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Count {len(pages)}/Kids[{kids}]>>"]
    for page in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]{extra}"
            f"/Resources<</Font<</F {font}>>>>/Contents {len(objects) + 2} 0 R>>",
            f"<</Length {len(page)}>>stream\n{page}\nendstream",
        ]
    body = "".join(f"{n} 0 obj\n{content}\nendobj\n" for n, content in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R>>\n%%EOF".encode("cp1252")


def at(y, *texts, size=11, x=72):
    shown = "".join(f"({text}) Tj T* " for text in texts)
    return f"BT /F {size} Tf {1.3 * size} TL {x} {y} Td {shown}ET\n"


@pytest.fixture
def read(tmp_path):
    return lambda *pages, **keys: paragraphs_of(tmp_path / "a.pdf", pdf(*pages, **keys))


@pytest.mark.parametrize("width", [30, 45, 60, 75, 90])
@pytest.mark.parametrize("height", [3, 4, 7])
def test_however_the_lines_and_pages_fall(width, height, tmp_path):
    wrapped = [line for text in ARTICLE for line in [*textwrap.wrap(text, width), ""]]
    pages = [wrapped[start : start + height] for start in range(0, len(wrapped), height)]
    drawn = [
        at(760, "Harbour Post Review 2024") + at(720, *page) + at(40, f"Page {n} of {len(pages)}")
        for n, page in enumerate(pages, 1)
    ]
    document = from_json(source_of(tmp_path / "a.pdf", pdf(*drawn)).record)
    expected = from_json({"text": "\n\n".join(ARTICLE)})
    assert list(map(document.text_of, document.sentences)) == list(
        map(expected.text_of, expected.sentences)
    )
    word_pages = [n for n, page in enumerate(pages, 1) for _ in " ".join(page).split()]
    firsts = [len(document.text[:start].split()) for start, _ in document.sentences]
    assert list(document.pages) == [word_pages[index] for index in firsts]


def test_heads_that_stand_as_close_as_the_text(read):
    pages = [at(750, "Annual Report", *text, f"- {n} -") for n, text in enumerate([FIRST, SECOND])]
    assert read(*pages) == [SENTENCE]


def test_what_interrupts_a_sentence_is_moved_out_of_it(read):
    note = at(80, "1 She was born in Oslo.", size=8)
    found = read(at(700, *FIRST) + note, at(750, "Only on this page") + at(700, *SECOND))
    assert found == ["1 She was born in Oslo.", SENTENCE, "Only on this page"]


def test_text_that_recurs_is_no_head(read):
    texts = [("Kelvar is in Oslo.",) * 3, ("Kelvar is in Oslo.", "It grew in 1990.")]
    pages = [at(740, f"Chapter {n}", size=18) + at(700, *t) for n, t in enumerate(texts, 1)]
    assert " ".join(read(*pages)) == " ".join(["Chapter 1", *texts[0], "Chapter 2", *texts[1]])
    alone = [f"Ship {n} was built in Oslo." for n in (1, 2, 3)]
    assert " ".join(read(*(at(750, text) for text in alone))) == " ".join(alone)


def test_headings_and_lists_stand_alone(read):
    items = ["Ilsa Voss, chief executive", "Tobin Dell, finance director"]
    page = at(700, "Our history", *FIRST, *SECOND, *items, "• Oslo", "• and Bergen")
    assert read(page) == ["Our history", SENTENCE, *items, "Oslo", "and Bergen"]


def test_a_turned_page(read):
    turned = "0 1 -1 0 612 0 cm " + at(500, *FIRST, *SECOND) + at(400, "It is in Oslo.")
    assert read(turned, extra="/Rotate 90") == [SENTENCE, "It is in Oslo."]


def test_a_footnotes_mark_is_no_word(read):
    raised = "/F 7 Tf 4 Ts (2) Tj /F 11 Tf 0 Ts"
    page = f"BT /F 11 Tf 72 700 Td (It is in Oslo.) Tj {raised} ( It has 9 m) Tj {raised} (.) Tj ET"
    assert read(page) == ["It is in Oslo. It has 9 m2."]


def test_a_word_that_a_line_breaks(read):
    page = at(
        700, "Kelvar, which is an Oslo-", "based shipping firm, was foun-", "ded by Ilsa Voss."
    )
    assert read(page) == ["Kelvar, which is an Oslo-based shipping firm, was founded by Ilsa Voss."]


@pytest.mark.parametrize(
    "expected",
    [
        "Jean-|Luc",
        "manu|facturer",
        "Dal|mark, or Dalmark",
        "co-|operate, co-operate",
        "Nord|vik",
        "ice-|class",
        "F-|16",
        "pre- |and post-war",
    ],
)
def test_a_hyphen_stays_if_the_word_has_one(expected):
    start, end = expected.split("|")
    line = start.rstrip("- ") + "-"
    assert LineJoiner([line, end]).before(line, end) == start


def test_a_scan_is_refused_and_a_scanned_page_is_named(tmp_path, caplog):
    stamped = [PICTURE + " " + at(30, str(n)) for n in (1, 2)]
    assert "if it is a scan, run OCR" in source_of(tmp_path / "a.pdf", pdf(*stamped)).problem
    mixed = pdf(at(700, "Ilsa left."), PICTURE, "", at(700, "Tobin came."))
    assert from_json(source_of(tmp_path / "a.pdf", mixed).record).pages == (1, 4)
    assert "no text on 1 of its pages, such as page 2" in caplog.text


@pytest.mark.parametrize(
    ("limit", "message"), [("MAX_PAGES", "3 pages"), ("MAX_CHARACTERS", "page 1")]
)
def test_limits(limit, message, tmp_path, monkeypatch):
    monkeypatch.setattr(lines, limit, 2)
    assert message in source_of(tmp_path / "a.pdf", pdf(*[at(700, "Ilsa left.")] * 3)).problem
