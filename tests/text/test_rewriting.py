import re
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erica_plugins.document import Entity, Mention, WordRange
from erica_plugins.formats.clusters import with_clusters
from erica_plugins.text.naming import with_names
from erica_plugins.text.quotes import Quotes
from erica_plugins.text.rewriting import rewrite
from erica_plugins.text.segmentation import from_text


def marked(markup):
    """In "[0 Ilsa] met [1 [0 her] tutor]", a number is a cluster."""
    text, stack, clusters = "", [], {}
    for part in re.split(r"(\[\d+ |\])", markup):
        if part.startswith("["):
            stack.append((int(part[1:]), len(text)))
        elif part == "]":
            cluster, start = stack.pop()
            clusters.setdefault(cluster, []).append(Mention(start, len(text)))
        else:
            text += part
    entities = tuple(Entity("", tuple(mentions)) for _, mentions in sorted(clusters.items()))
    return replace(from_text(text), entities=entities)


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (
            "[0 Ilsa] met [1 [0 her] tutor]. [1 The tutor] left.",
            "Ilsa met Ilsa's tutor. Ilsa's tutor left.",
        ),
        ("[0 Kelvar] grew. [0 The [0 firm]] hired.", "Kelvar grew. Kelvar hired."),
        ("When [0 she] woke, [0 Ilsa] ran.", "When Ilsa woke, Ilsa ran."),
        (
            "[0 Ilsa] lost [0 her] key, so Tobin let [0 her] in.",
            "Ilsa lost Ilsa's key, so Tobin let Ilsa in.",
        ),
        (
            "[0 Ilsa's] boat sank. [0 She] swam to [0 her] dock.",
            "Ilsa's boat sank. Ilsa swam to Ilsa's dock.",
        ),
        (
            "[0 Ilsa’s] boat sank. [0 She] swam to [0 her] dock.",
            "Ilsa’s boat sank. Ilsa swam to Ilsa’s dock.",
        ),
        ("[0 The rowers] stowed [0 their] oars.", "The rowers stowed the rowers' oars."),
        ("[0 The men] lost [0 their] way.", "The men lost the men's way."),
        ("[0 Voss] lost [0 his] way.", "Voss lost Voss's way."),
        ("[0 Kelvar] grew. [0 The firm's] yard shut.", "Kelvar grew. Kelvar's yard shut."),
        ("[0 Ilsa] won. The cup is [0 hers].", "Ilsa won. The cup is Ilsa's."),
        ("We saw [0 the boat]. [0 It] sank.", "We saw the boat. The boat sank."),
        ("[0 A man] came, and [0 he] sat.", "A man came, and the man sat."),
        (
            "[0 Old boats] leak, and old men fix [0 them].",
            "Old boats leak, and old men fix old boats.",
        ),
        ("[0 Ilsa\nVoss] won.\r\n\t[0 Voss]  left.", "Ilsa\nVoss won.\r\n\tIlsa Voss  left."),
        ("[0 Ilsa, a pilot,] won. [0 She] left.", "Ilsa, a pilot, won. Ilsa left."),
        (
            "[0 Ilsa and Tobin] met. [0 They] are here.",
            "Ilsa and Tobin met. Ilsa and Tobin are here.",
        ),
        ("[0 Ilsa] fell. We took [0 her] home quickly.", "Ilsa fell. We took Ilsa home quickly."),
        ("[0 Ilsa] came. I gave [0 her] a map.", "Ilsa came. I gave Ilsa a map."),
        ("Ilsa sells [0 maps]. [0 They] are old.", "Ilsa sells maps. Maps are old."),
        ('[0 Ilsa] left. "[0 She] is late," I said.', 'Ilsa left. "Ilsa is late," I said.'),
    ],
)
def test_rewriting(markup, expected):
    assert rewrite(marked(markup)) == expected


@pytest.mark.parametrize(
    "markup",
    [
        "",
        " \n\t",
        "No  clusters\r\nhere. ",
        "[0 She] lost [0 her] key.",
        "Kelvar [0 expanded]. [0 The move] paid off.",
        "Sales [0 grew]. [0 It] helped.",
        "[0 Tobin] hurt [0 himself].",
        '"[0 I] am late," said [0 Ilsa].',
        "“[0 I] am late,” said [0 Ilsa].",
        '[0 Ilsa] said, "[0 I] am late',
        "[0 Ilsa] came. “Sit, [0 my dear],” he said.",
        "[0 Ilsa] is [0 the founder].",
        "[0 Ilsa], [0 the founder], left.",
        "[0 The founder], [0 Ilsa], left.",
        "[0 Kelvar] grew. [0 They] are hiring.",
        "[0 The rowers] won. [0 They]'ve left.",
        "[0 A man who lost [0 his] key] came.",
    ],
)
def test_what_stays_as_it_is(markup):
    document = marked(markup)
    assert rewrite(document) == document.text


def test_of_two_crossing_spans_the_earlier_is_replaced():
    document = from_text("Kelvar met Orvale, so the old firm yard closed.")
    clusters = [[WordRange(0, 1), WordRange(5, 8)], [WordRange(2, 3), WordRange(6, 9)]]
    assert rewrite(with_clusters(document, clusters)) == "Kelvar met Orvale, so Kelvar yard closed."


def test_wordings_that_hold_each_other_come_to_an_end():
    document = marked("[0 [1 Her] son] met [1 [0 his] mother].")
    assert rewrite(document) == "His mother's son met her son's mother."


def test_an_entity_is_named_by_its_fullest_name():
    document = marked(
        "[0 She] is [0 Voss]. [0 Ilsa Voss's] [1 it]. [0 Voss] met [0 Mara Dell Quill]."
    )
    assert [entity.name for entity in with_names(document).entities] == ["Ilsa Voss", "it"]


WORDS = st.sampled_from(["Ilsa", "her", "the", "boat", "'s", ",", ".", '"', "They", "(", "a"])


@given(st.lists(WORDS, min_size=1, max_size=12), st.data())
def test_text_around_all_mentions_is_kept(words, data):
    document = from_text(f"  Start\t{' '.join(words)}\r\n end ")
    edges = st.lists(st.integers(1, len(document.words) - 1), min_size=2, max_size=2, unique=True)
    ranges = st.lists(edges.map(lambda pair: WordRange(*sorted(pair))), max_size=3)
    result = rewrite(with_clusters(document, data.draw(st.lists(ranges, max_size=3))))
    assert result.startswith("  Start\t") and result.endswith("\r\n end ")


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ('a "b" c "d"', [0, 1, 0, 2]),
        ('a " b " c " d "', [0, 1, 0, 2]),
        ("a “b ‘c’ d”", [0, 1, 1, 1]),
        ("‘a’s b,’ c d", [1, 1, 0, 0]),
        ('"a b\n\nc "d', [1, 1, 0, 2]),
        ("`` a '' b `` c d ''", [1, 0, 2, 2]),
    ],
)
def test_quotations(text, numbers):
    assert [Quotes(text).number_at(text.index(letter)) for letter in "abcd"] == numbers
