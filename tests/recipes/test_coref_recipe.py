from random import Random

from erica_plugins.document import WordRange
from erica_plugins.text.first_names import first_name_gender
from erica_plugins.text.phrases import PRONOUNS, Kind
from erica_plugins.text.segmentation import from_text
from recipes.coref.edits import Cluster, joined, labelled, stretch, with_other_names
from recipes.coref.written.grammar import written

LIFE = labelled(
    from_text("Anna Dell left Oslo. She rested. Dell liked Oslo."),
    [
        Cluster("PER", [WordRange(0, 2), WordRange(5, 6), WordRange(8, 9)]),
        Cluster("LOC", [WordRange(3, 4), WordRange(10, 11)]),
    ],
)


def texts(document):
    return [[document.text_of(m) for m in entity.mentions] for entity in document.entities]


def test_a_stretch_keeps_its_own_mentions():
    assert texts(stretch(LIFE, 1, 3)) == [["She", "Dell"], ["Oslo"]]


def test_joined_texts_share_only_the_clusters_with_one_name():
    other = with_other_names(LIFE, Random(3))
    (full, she, last), places = texts(other)
    assert (she, last, places) == ("She", full.split()[1], ["Oslo", "Oslo"]) and last != "Dell"
    assert first_name_gender(full.split()[0]) != Kind.HE
    assert list(map(len, texts(joined(LIFE, other, "\n")))) == [3, 4, 3]


def test_written_texts_have_no_markup_and_no_cluster_of_two_genders():
    documents = list(written(300, ["Oslo", "Lima", "Perth"], Random(0)))
    assert not any(mark in document.text for document in documents for mark in "[]{}<>$@|·")
    kinds = [{PRONOUNS.get(t.lower()) for t in own} for d in documents for own in texts(d)]
    assert max(len(own & {Kind.HE, Kind.SHE, Kind.IT, Kind.THEY}) for own in kinds) == 1
