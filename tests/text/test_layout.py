"""Text as people write it. In these cases, `¦` marks the end of a sentence."""

import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erica_plugins.document import Span
from erica_plugins.text.layout import paragraph_starts
from erica_plugins.text.phrases import plain
from erica_plugins.text.segmentation import from_text
from erica_plugins.text.spelling import spelling

PROSE = (
    "Ilsa Voss was born in Port Halvik in 1961. She studied at Brenmoor University, where she met "
    "Prof. Peter K. Lunde, and in 1990 they founded Kelvar Mills with money from Dalmark Freight "
    "Holdings. The firm now employs 400 people in Norway, Sweden and the United States. Its "
    "chairman, Ruben Aske, joined from the Orvale Savings Bank in March 2004."
)


def sentences(text):
    document = from_text(text)
    words = [plain(word) for word in document.word_texts()]
    return [words[slice(*document.word_range(sentence))] for sentence in document.sentences]


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize(
    "marked",
    [
        "Kelvar Mills¦\nIlsa Voss founded it in Oslo.",
        "Kelvar buys Dalmark Freight¦\nIlsa Voss signed the contract in Oslo on Monday.",
        "The history of Kelvar¦\nIlsa Voss founded Kelvar in 1990.",
        "Why Kelvar was sold to Dalmark¦\nThe firm had lost money.",
        "Ilsa Voss appointed head of Kelvar¦\nRuben Aske, who founded it, retired on Monday.",
        "Kelvar acquired by Dalmark Freight¦\nOSLO (AP) - Dalmark Freight has bought Kelvar.",
        "Its founder is Ilsa\nVoss, who was born in Oslo and studied at Brenmoor University.",
        "# Board¦\nof the firm",
        "Board¦\n=====¦\nIlsa Voss chairs it.",
        "The members are:¦\n- Ilsa Voss¦\n- Ruben Aske¦\n- the mayor¦\nThey met in May.",
        "Offices¦\n•Oslo¦\n•Port Halvik",
        "1. Ilsa Voss¦\n2. Ruben Aske¦\n3) Pia Maln",
        "- Kelvar was founded in Oslo by Ilsa\n  Voss¦\n- Dalmark is older",
        "Ilsa Voss, chief executive¦\nRuben Aske, finance director¦\nPia Maln, head of sales",
        "Dear Ruben,¦\nKelvar has signed.¦\nBest regards,¦\nIlsa Voss¦\nChief Executive Officer¦\n"
        "Kelvar Mills Ltd.¦\n12 Harbour St.¦\nOslo, Norway¦\nilsa@kelvar.example",
        "Anna: I sell maps¦\nBen: come in¦\nDr Pia Maln: thank you",
        "From: Ilsa Voss¦\nTo: Ruben Aske¦\nSubject: Kelvar",
        "Ruben Aske wrote:¦\n> Kelvar was founded by Ilsa\n> Voss in 1990.¦\n>\n> It grew.",
        "The company was founded by Ilsa\nVoss in 1990.",
        "Ilsa Voss founded Kelvar\nMills in Oslo in 1990.",
        "Ilsa Voss works for Kelvar\nMills in Oslo.",
        "Ilsa\nVoss left.¦ Nobody saw Ilsa Voss again.",
        "She was born in\nOslo.",
        "He met Mr.\nLunde and Peter K.\nLunde there.",
        "He died at the age of\n42. ¦She lived on.",
        "Kelvar Inc. said so.¦ She works for Kelvar Inc.¦ Ruben Aske does not.",
        "She met Kelvar Corp. Chairman Ruben Aske and Sen. Pia Maln.",
        "She joined the U.S. Navy in the U.S.¦ It paid well.",
        "She moved to the U.S.¦ Ruben Aske stayed.",
        "DOVER, Del. (AP) -- Sgt. Lunde left.",
        "He fought in World War I.¦ He came home.",
        'She left.¦ "Stay," he said.¦ “Why?” she asked.¦ (Nobody knew.)¦ It was No. 2.',
        "ilsa left.¦ ruben stayed.",
    ],
)
def test_sentences_end_where_a_reader_would_end_them(marked, newline):
    marked = marked.replace("\n", newline)
    document = from_text(marked.replace("¦", ""))
    expected = [part.strip().lstrip("> \r\n") for part in marked.split("¦")]
    assert [document.text_of(sentence) for sentence in document.sentences] == expected


@given(st.integers(28, 120), st.sampled_from(["\n", "\r\n"]), st.sampled_from(["", "> ", "> > "]))
def test_wrapping_and_quoting_change_no_word_or_sentence(width, newline, quoting):
    lines = textwrap.wrap(PROSE, width)
    assert sentences(newline.join(quoting + line for line in lines)) == sentences(PROSE)


@pytest.mark.parametrize(
    ("written", "clean"),
    [
        ("Born in Warsaw.[1] She left[2][3], too.", "Born in Warsaw. She left, too."),
        ("It grew.[citation needed] Voss[a]'s did.[4, 5]:12", "It grew. Voss's did."),
        ("Born in Warsaw.¹ She left Oslo²³ in 1990⁴.", "Born in Warsaw. She left Oslo in 1990."),
        ("Kel-\nvar was found-\r\n  ed by Voss.", "Kelvar was founded by Voss."),
        ("> She left Kel-\n> var.", "She left Kelvar."),
        ("She left Kel\xad\nvar.", "She left Kelvar."),
        ("An Oslo-\nbased firm hired Jean-\nPaul.", "An Oslo-based firm hired Jean-Paul."),
        ("A ship-\nowner met a ship-owner.", "A ship-owner met a ship-owner."),
    ],
)
def test_marks_and_line_end_hyphens_leave_the_clean_words(written, clean):
    assert sentences(written) == sentences(clean)
    assert spelling(from_text(written), Span(0, len(written))) == clean


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Voss (1921–1987)", "Voss ( 1921 – 1987 )"),
        ("1921-1987", "1921 - 1987"),
        ("OSLO—Kelvar (AP)—It (AP): no", "OSLO — Kelvar ( AP ) — It ( AP ) : no"),
        ("DOVER, Del. (AP) -- Rain", "DOVER , Del. ( AP ) -- Rain"),
        ("It is Kelvar Ltd. He met Henry V.", "It is Kelvar Ltd . He met Henry V ."),
        ("5 km² [sic]", "5 km² [ sic ]"),
    ],
)
def test_words(text, words):
    assert from_text(text).word_texts() == words.split()


def test_a_mark_that_the_user_points_at_is_kept():
    assert from_text("See [12] now", [5, 7]).word_texts() == ["See", "[", "12", "]", "now"]
    assert from_text("Oslo[12] now", [0, 4]).word_texts() == ["Oslo", "now"]


def test_paragraphs_start_after_breaks_that_are_no_wraps():
    text = f"Kelvar\n{textwrap.fill(PROSE, 60)}\n\nIt grew. It hired.\nIt moved."
    assert paragraph_starts(from_text(text)) == [0, 1, 5, 7]
    assert paragraph_starts(from_text(" \n")) == []
