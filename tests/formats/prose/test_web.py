import pytest

from tests.formats.prose.helpers import FIXTURES, paragraphs_of, source_of

TITLE, *LONG = (FIXTURES / "telescope.txt").read_text(encoding="utf-8").strip().split("\n\n")
SHORT = ["Ilsa Voss founded Kelvar."]
SITES = {
    "semantic": """<header><h1>The Post</h1><nav><a href=a>Home</a> Sport</nav></header>
        <main><article><header><h1>{title}</h1></header>{body}
        <aside>Read also: Dell buys Orvale.</aside></article>
        <section id=comments><p>Great piece, says Mara Quill of Bergen.</p></section></main>
        <footer><p>Copyright Post Ltd.</p></footer><script>var a = "Dell";</script>""",
    "classes": """<div class=cookie-banner>We use cookies. <button>Agree</button></div>
        <div id=menu><ul><li><a href=a>Home</a><li><a href=b>Sport</a><li>Weather</ul></div>
        <h1 class=headline>{title}</h1><div class=post-content>{body}
        <div class=share-buttons>Share this on <a href=c>Chirp</a></div></div>
        <div class=sidebar><h3>Most read</h3><p>Dell buys Orvale, and more news.</p></div>
        <div class=footer>Copyright Post Ltd.</div>""",
    "bare": """<div><a href=a>Home</a> | <a href=b>Sport</a></div><h1>{title}</h1>{body}
        <p hidden>Dell</p><noscript>Turn on scripts.</noscript><!-- Dell -->""",
    "in a form": """<form><table><tr><td><a href=a>Home</a><br><a href=b>Sport</a>
        <td><h1>{title}</h1>{body}</table></form>""",
}


@pytest.mark.parametrize("site", SITES)
@pytest.mark.parametrize("article", [SHORT, LONG, LONG * 2], ids=["short", "long", "repeated"])
def test_the_article_and_nothing_around_it(site, article, tmp_path):
    body = SITES[site].format(title=TITLE, body="".join(f"<p>{text}</p>" for text in article))
    page = f"<!doctype html><title>The Post</title><style>p {{ color: red }}</style>{body}"
    assert paragraphs_of(tmp_path / "a.html", page) == [TITLE, *article]


def test_markup_within_the_article(tmp_path):
    page = """<p>Ilsa <b>V</b>oss founded\n <a href=a>Kelvar</a> in <time>1990</time>.<sup><a
        href=#1>[1]</a></sup> <del>No.</del></p><h2>Offices</h2><ul><li>Oslo<li>Bergen</ul>
        <table><tr><td><p>Tobin</p><td>1990</table><div>Loose &amp; last.<br><br>Really.</div>"""
    assert paragraphs_of(tmp_path / "a.htm", page) == [
        *("Ilsa Voss founded Kelvar in 1990.", "Offices", "Oslo", "Bergen", "Tobin, 1990"),
        *("Loose & last.", "Really."),
    ]


@pytest.mark.parametrize(
    ("head", "encoding"),
    [
        ("", "utf-8"),
        ("", "utf-16"),
        ('<?xml version="1.0" encoding="UTF-8"?>', "utf-8-sig"),
        ('<meta charset="iso-8859-1">', "cp1252"),
    ],
)
def test_the_declared_encoding(head, encoding, tmp_path):
    page = f"{head}<p>“Zoë” left.</p>".encode(encoding)
    assert paragraphs_of(tmp_path / "a.html", page) == ["“Zoë” left."]


def test_a_page_with_no_suffix(tmp_path):
    assert paragraphs_of(tmp_path / "index", "<!DOCTYPE html><p>Ilsa left.") == ["Ilsa left."]


@pytest.mark.parametrize(
    ("page", "message"),
    [
        ("<meta charset=utf-8><p>Zoë left.</p>".encode("cp1252"), "not UTF-8 text"),
        ("<nav>Home</nav><div id=app></div><script>draw()</script>", "has no text"),
        ("<div>" * 5000 + "Ilsa left.", "over 250 deep"),
        ("<p>a" * 200_000, "elements, and the limit is 200,000"),
    ],
    ids=range(4),
)
def test_a_page_that_cannot_be_read(page, message, tmp_path):
    assert message in source_of(tmp_path / "a.html", page).problem
