from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from erica_plugins.errors import InputError
from erica_plugins.text.blanks import trimmed, without_blanks
from erica_plugins.text.marks import without_marks
from erica_plugins.text.segmentation import MAX_CHARACTERS, from_text, from_tokens


@pytest.mark.parametrize("blank", "\u200b\ufeff\u00ad\u200d\ufffd\x00")
def test_invisible_characters_shift_nothing(blank):
    words = from_text(f"Ilsa {blank} met Tobin. She waved.").words
    assert words == ((0, 4), (7, 10), (11, 16), (16, 17), (18, 21), (22, 27), (27, 28))


@pytest.mark.parametrize(
    ("text", "spans"),
    [
        ("  Ilsa  left.\r\n\r\nShe\twaved.", [(2, 6), (17, 20)]),
        ("\U0001f389 Ilsa won. She smiled.", [(2, 6), (12, 15)]),
        ("Rene\u0301e Voss sang. She bowed.", [(0, 6), (7, 11), (18, 21)]),
        ("\u0130lsa met Tobin.", [(9, 14)]),
        ("Orvale Mills left Orvale.", [(0, 6), (18, 24)]),
        ("Ilsa typed [SEP] and [PAD] at Kelvar. She left.", [(30, 36), (38, 41)]),
        ("\ufeffKel\u00advar left.\u200b", [(1, 8), (13, 14)]),
    ],
)
def test_offsets_count_code_points(text, spans):
    assert set(spans) <= set(from_text(text).words)


def test_sentences_end_at_full_stops_and_empty_lines():
    assert from_text("Ilsa Voss founded Kelvar. She lives in Oslo.").sentences == (
        (0, 25),
        (26, 44),
    )
    assert from_text("Kelvar\r\n\r\nIt grew\nfast").sentences == ((0, 6), (10, 22))


def test_words_are_cut_at_given_boundaries():
    assert from_text("KelvarMills grew", [0, 6]).word_texts() == ["Kelvar", "Mills", "grew"]


def test_a_long_run_without_spaces_is_kept_whole():
    text = "(" * 5000
    assert "".join(from_text(text).word_texts()) == text


def test_given_tokens_keep_their_indexes():
    document = from_tokens([["Ilsa", "", "\u200b", "left"], [], ["New York"]])
    assert document.word_texts() == ["Ilsa", "", "\u200b", "left", "New York"]
    assert document.word_range(document.words[3]) == (3, 4)
    assert document.sentence_index(document.words[4]) == 2


def test_limits_are_stated():
    with pytest.raises(InputError, match="has 2,000,001 characters, and the limit is 2,000,000"):
        from_text("a" * (MAX_CHARACTERS + 1))
    with pytest.raises(InputError, match="character 1 is half of a surrogate pair"):
        from_text("a\ud83d")


@given(
    st.text(
        st.sampled_from("ab Z.'\n\r\t\u200b\u00ad\u00a0\x00é🎉(->[1]")
        | st.characters(codec="utf-8")
    )
)
def test_words_cover_every_visible_character_in_order(text):
    document = from_text(text)
    kept = "".join(map(without_blanks, document.word_texts()))
    assert kept.replace("-", "") == without_blanks(without_marks(text)).replace("-", "")
    assert all(a.end <= b.start for a, b in pairwise(document.words))
    for word in document.words:
        sentence = document.sentences[document.sentence_index(word)]
        assert trimmed(text, word) and sentence.start <= word.start < word.end <= sentence.end


def test_mere_letters_are_split_only_by_an_exception():
    words = from_text("I cannot wed, gonna").word_texts()
    assert " ".join(words) == "I can not wed , gon na"
