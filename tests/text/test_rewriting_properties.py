"""What rewriting promises, on generated texts with clusters drawn at random."""

from dataclasses import replace

from hypothesis import given
from hypothesis import strategies as st

from erica_plugins.document import Entity, WordRange
from erica_plugins.text.rewriting import Rewriting
from erica_plugins.text.segmentation import from_text

WOMEN = ["Anna Voss", "Mrs Lunde", "Selma Roe", "the widow"]
MEN = ["Peter Lunde", "Mr Smith", "Mr Jones", "a boy"]
THINGS = ["Dalmark Bank", "Kelvar Ltd"]
GROUPS = ["the rowers", "Anna and Peter"]
OTHERS = ["the retired judge", "his daughter", "the firm", "Roe", "Lunde", "1987", "Monday"]
AGREEING = {"she": WOMEN, "her": WOMEN, "he": MEN, "his": MEN, "it": THINGS, "they": GROUPS}
FRAMES = [
    "{} met {}.",
    "In {}, {} left early!",
    '"{}, you forgot your hat," said {}.',
    "{}: I sell maps.\n{}: I buy them.\n",
    "{} (who knew {}) was late;",
    "{} said that {} was raining.[1]",
]
PHRASES = st.sampled_from([*WOMEN, *MEN, *THINGS, *GROUPS, *OTHERS]) | st.sampled_from([*AGREEING])


@st.composite
def documents(draw):
    """Most mentions are the phrases of the text, and some are any words at all."""
    text, spans = "", []
    for frame in draw(st.lists(st.sampled_from(FRAMES), min_size=1, max_size=5)):
        *pieces, ending = frame.split("{}")
        for piece in pieces:
            phrase = draw(PHRASES)
            text += piece
            spans.append((len(text), len(text) + len(phrase)))
            text += phrase
        text += ending + " "
    document = from_text(text)
    ranges = [document.word_range(WordRange(*span)) for span in spans]
    edges = st.lists(st.integers(0, len(document.words)), min_size=2, max_size=2, unique=True)
    ranges += [WordRange(*sorted(pair)) for pair in draw(st.lists(edges, max_size=2))]
    clusters = {}
    for words in ranges:
        clusters.setdefault(draw(st.integers(0, 2)), set()).add(document.mention_at(words))
    return replace(
        document, entities=tuple(Entity("", tuple(sorted(c))) for c in clusters.values())
    )


def edits(document, **options):
    return [(document.text_of(span), new) for span, new in Rewriting(document, **options).edits]


@given(documents())
def test_no_word_is_lost_but_a_pronoun_or_a_word_for_a_firm(document):
    for old, new in edits(document):
        lost = set(old.lower().split()) - set(new.lower().split())
        assert old in AGREEING or lost <= {"the", "firm"}


@given(documents())
def test_a_name_becomes_only_its_own_full_form(document):
    for old, new in edits(document):
        assert old.islower() or new in (f"Selma {old}", f"Peter {old}")


@given(documents())
def test_a_pronoun_agrees_with_what_replaces_it(document):
    for old, new in edits(document):
        wrong = {*WOMEN, *MEN, *THINGS, *GROUPS, "1987", "Monday"} - {*AGREEING.get(old, [new])}
        assert old not in AGREEING or new.removesuffix("'s").removesuffix("'") not in wrong


@given(documents())
def test_labels_vocatives_and_the_weather_stay(document):
    for span, _ in Rewriting(document).edits:
        old, rest = document.text_of(span), document.text[span.end :]
        assert old in AGREEING or not rest.startswith((":", ", you"))
        assert old != "it" or not rest.startswith(" was raining")


@given(documents())
def test_all_other_text_is_kept(document):
    rewriting = Rewriting(document)
    restored = rewriting.text
    for span, new in reversed(rewriting.edits):
        start, end = rewriting.moved(span)
        assert restored[start:end] == new
        restored = restored[:start] + document.text_of(span) + restored[end:]
    assert restored == document.text


@given(documents())
def test_pronouns_only_touches_nothing_else(document):
    assert all(old in AGREEING for old, _ in edits(document, pronouns_only=True))


@given(documents())
def test_unlikely_links_replace_nothing(document):
    entities = tuple(replace(e, scores=(0.1,) * len(e.mentions)) for e in document.entities)
    assert Rewriting(replace(document, entities=entities)).text == document.text
