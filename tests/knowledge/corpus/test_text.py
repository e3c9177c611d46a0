import bz2

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erica_plugins.errors import InputError
from erica_plugins.knowledge.corpus.articles import Article, Redirect
from erica_plugins.knowledge.corpus.inputs import input_files, read_input
from erica_plugins.knowledge.corpus.passages import passages_of
from erica_plugins.knowledge.corpus.wikipedia.wikitext import prose
from tests.knowledge.helpers import FIXTURES, saved

XML = (FIXTURES / "pages.xml").read_bytes()
BLOCK = """<doc id="1" url="u" title="Q &amp; M">
Q & M

History.
It sold maps<br> of the whole coast.
"""
MARKUP = ["[[", "]]", "{{", "}}", "|", "''", "\n", "* ", " ", "(", ")", ". ", "Orvale", "a", "\x01"]


@pytest.mark.parametrize(
    ("markup", "text", "links"),
    [
        ("Two [[ferry_line]]s.", "Two ferry_lines.", [("ferry_lines", "Ferry line")]),
        ("''[[Orvale#Port|the port]]''", "the port", [("the port", "Orvale")]),
        ("[[File:A.png|thumb|By [[Voss]]]]Maps[[Category:B]][[de:Karte]]", "Maps", []),
        ("See [[wikt:chart|chart]] and [[#Notes|notes]].", "See chart and notes.", []),
        ("Voss ({{a|{{b}}}}; 1921)<ref>[[A]]</ref><!-- b --> drew.", "Voss (1921) drew.", []),
        ("One\nline.\n== H ==\n* [[A]]\n{|\n| [[B]]\n|}\nQ&amp;M", "One line.\n\nQ&M", []),
        ("[[Dunmere: A Life]]", "Dunmere: A Life", [("Dunmere: A Life", "Dunmere: A Life")]),
    ],
)
def test_prose_and_its_links(markup, text, links):
    found_text, found_links = prose(markup)
    assert found_text == text
    assert [(text[slice(*link.span)], link.title) for link in found_links] == links


@given(st.lists(st.sampled_from([*MARKUP, "[[Orvale]]", "[[a|b c]]"]), max_size=40).map("".join))
def test_links_of_any_markup_are_whole_words(markup):
    for passage in passages_of(Article("", "wikitext", markup), 2, 6):
        document = passage.document
        assert "\x01" not in document.text
        for link in passage.links:
            assert document.mention_at(document.word_range(link.span)) == link.span


def test_short_paragraphs_are_joined_and_long_ones_cut():
    sentence = "Rain fell today. "
    text = "\n\n".join(sentence * count for count in (1, 1, 2, 6, 3, 1))
    passages = passages_of(Article("", "text", text), short_words=4, max_words=16)
    assert [len(passage.document.sentences) for passage in passages] == [2, 2, 4, 2, 4]
    assert {tuple(p.document.word_texts()[-4:]) for p in passages} == {
        ("Rain", "fell", "today", ".")
    }


def test_xml_gives_articles_and_redirects_whatever_its_name(tmp_path):
    items = list(read_input(saved(tmp_path / "pages.xml-p1p9.bz2", bz2.compress(XML))))
    assert [item.title for item in items if isinstance(item, Article)] == [
        "Ilsa Voss",
        "Tobin Marsh",
    ]
    assert Redirect("Orvale town", "Town of Orvale") in items


def test_extractor_blocks_lose_titles_headings_and_tags(tmp_path):
    [article] = read_input(saved(tmp_path / "wiki_00", BLOCK + "</doc>\n"))
    assert (article.title, article.content) == ("Q & M", "It sold maps of the whole coast.")


def test_a_long_text_file_comes_whole_in_parts(tmp_path):
    text = "Rain fell on Orvale.\n" * 25_000
    parts = list(read_input(saved(tmp_path / "Long_book.txt", text)))
    assert [part.title for part in parts] == ["Long book"] * 3
    assert "".join(part.content for part in parts) == text


def test_folders_give_each_visible_file_once(tmp_path):
    files = [saved(tmp_path / name, "x") for name in ("a.txt", "b.txt", ".DS_Store")]
    assert input_files([tmp_path, files[0]]) == files[:2]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.xml", XML[:-200], "after the page 'Mara Dell': the XML is cut off"),
        ("a.xml.bz2", bz2.compress(XML)[:-20], "the compressed file is cut off"),
        ("a.xml", '<?xml version="1.0"?><feed/>', "not a MediaWiki export"),
        ("wiki_00", BLOCK, "line 1: the block 'Q & M' is cut off"),
        ("a.jsonl", '{"text": "a"}\n{"body": "b"}\n', "line 2: text: is missing"),
        ("a.json", '[{"sents": [["a"]], "vertexSet": [[]]}]', r"record 1: vertexSet\[0\]"),
        ("a.txt", "Orvale".encode("utf-16-le"), "not UTF-8"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "",
)
def test_bad_input_is_named(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}: .*{message}"):
        list(read_input(saved(tmp_path / name, content)))
