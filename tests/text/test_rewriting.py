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
    for part in re.split(r"(\[\d+\]|\[\d+ |\])", markup):
        if part.startswith("[") and part.endswith(" "):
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
        (
            "[0 The poet Tobin Marsh] won. [0 He] wept.",
            "The poet Tobin Marsh won. Tobin Marsh wept.",
        ),
        ("[0 Kel-\nvar][1] grew. [0 It] hired.", "Kel-\nvar[1] grew. Kelvar hired."),
        ("[0 The U.S.] won. We left [0 it].", "The U.S. won. We left the U.S."),
        ("[0 Police] came, and [0 they] left.", "Police came, and police left."),
        (
            "[0 The tall Austrian] won. [0 He] left.",
            "The tall Austrian won. The tall Austrian left.",
        ),
        (
            "[0 Secretary of Health Services Peter Lunde] came. [0 He] sat.",
            "Secretary of Health Services Peter Lunde came. Peter Lunde sat.",
        ),
        (
            "[0 U.S. Secretary of State Wen Voss] came. [0 She] sat.",
            "U.S. Secretary of State Wen Voss came. Wen Voss sat.",
        ),
        ("[0 Two men] came. [0 They] sat.", "Two men came. The two men sat."),
        (
            "We saw [0 a mill that Ilsa built]. [0 It] was sold to Kelvar.",
            "We saw a mill that Ilsa built. The mill was sold to Kelvar.",
        ),
        ("[0 Ilsa] gave [0 her] boat away.", "Ilsa gave Ilsa's boat away."),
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
        # Other names, and dates.
        "[0 Mr Smith] hired [0 Mr Jones]. [0 Mr Jones] sued [0 Mr Smith], and [0 he] won.",
        "[0 Ilsa Voss] founded [0 Kelvar].",
        "[0 Orvale Mills] left [0 Orvale] in May.",
        "[0 Selma Roe] died in [0 1987].",
        "It opened on [0 Monday]. [0 It] burnt down.",
        "[0 Peter Lunde] met Anna Lunde. [0 Lunde] left early.",
        "[0 Peter Lunde] wrote [0 the Lunde report].",
        # Vocatives, labels and signatures.
        '"[0 Karl], you forgot your hat," said [0 Nina].',
        "[0 Anna]: [0 I] sell maps.\n[0 Ben]: [0 I] buy them.",
        "[0 Peter Lunde] spoke.\n[0 Lunde]: Good morning.\nBen: Thank you, [0 Lunde].",
        # Phrases that say more.
        "[0 Ilsa Voss] spoke. [0 The retired judge] left.",
        "[0 Tobin Marsh] owns a mill. [0 His daughter] runs it.",
        "[0 Peter Lunde] spoke. [0 Dr Lunde] left.",
        "[0 Kelvar] grew. We joined [0 the firm.]",
        # Pronouns that refer to nothing, or to something else.
        "Kelvar opened [0 a plant]. [0 It] was raining.",
        "[0 Kelvar] grew, but [0 it] is hard to say. [0 It] seems that [0 it] was Ilsa who won.",
        "[0 Ilsa Voss] praised Tobin Marsh. [0 He] blushed.",
        "[0 Mrs Lunde] came. [0 It] sank, and [0 they] left.",
        "[0 Dalmark Bank] grew. [0 She] left.",
        "[0 The rowers] won. [0 He] left.",
        "[0 Peter Lunde] farms.\n\nJohn Aske farms too. [0 He] keeps sheep.",
        "[0 The lands of an owner] are large. We tax [0 their] use.",
        "[0 Shares in Kelvar] fell after [0 it] cut [0 its] forecast.",
        '[0 Peter Lunde], a coach, said: "[0 He] is hurt. [0 He] will rest."',
        '"[0 He] is hurt," said [0 Peter Lunde].',
        "Ben: I call Tom.\n[0 Judge Hale]: Is [0 he] here?",
        "[0 Actress] Ilsa Voss spoke. [0 She] left.",
        "[0 Tobin] praised [0 him].",
        "[0 Nobody] lost [0 his] key. [1 Every rower] has [1 her] own.",
        "Ask [0 a clerk], and [0 he] or [0 she] will help.",
        # Readings that the words leave open, and wordings that cannot move.
        "[0 Ilsa] came. We gave [0 her] money.",
        "Tobin met [0 his daughter]. Ruben likes [0 her].",
        '"[0 My brother] left," said Ilsa. Tobin missed [0 him].',
    ],
)
def test_what_stays_as_it_is(markup):
    document = marked(markup)
    assert rewrite(document) == document.text


def test_of_two_crossing_spans_the_earlier_is_replaced():
    document = from_text("Kelvar met Orvale, so the firm yard closed.")
    clusters = [[WordRange(0, 1), WordRange(5, 7)], [WordRange(2, 3), WordRange(6, 8)]]
    assert rewrite(with_clusters(document, clusters)) == "Kelvar met Orvale, so Kelvar yard closed."


def test_wordings_that_hold_each_other_come_to_an_end():
    document = marked("[0 [1 Her] son] met [1 [0 his] mother].")
    assert rewrite(document) == document.text


def test_only_likely_links_replace():
    document = marked("[0 Ilsa] won. [0 She] ran. [0 She] sat. [0 She] slept.")
    [entity] = document.entities
    document = replace(document, entities=(replace(entity, scores=(None, 0.9, 0.2, 0.9)),))
    assert rewrite(document) == "Ilsa won. Ilsa ran. She sat. Ilsa slept."
    assert "She" not in rewrite(document, min_score=0.1)


@pytest.mark.parametrize(("kind", "replaced"), [("PER", "He"), ("ORG", "It"), ("TIME", None)])
def test_a_pronoun_agrees_with_the_type(kind, replaced):
    for pronoun in ("He", "It"):
        document = marked(f"[0 Kelvar] won. [0 {pronoun}] left.")
        document = replace(document, entities=(replace(document.entities[0], type=kind),))
        assert (rewrite(document) != document.text) == (pronoun == replaced)


def test_pronouns_only():
    document = marked("[0 Kelvar] grew. [0 The firm] sold [0 its] yard.")
    assert rewrite(document, pronouns_only=True) == "Kelvar grew. The firm sold Kelvar's yard."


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
