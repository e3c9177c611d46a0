import json

import pytest

from erica_plugins.formats.document_json import from_json
from recipes.relations.conventions import Capitals, Conventions, Neighbour
from recipes.relations.docred import typed_record
from recipes.relations.knowledgenet import knowledgenet_records
from recipes.relations.names import read_fewnerd, read_uner
from recipes.relations.pairs import read_core, read_fewrel
from recipes.relations.records import remembered, spans_of
from recipes.relations.references import referenced
from recipes.relations.tagger import Tag
from recipes.relations.teachers import completed
from recipes.relations.tne import sure_names
from recipes.relations.typed_text import typed


def vertex(kind, start, end, sentence=0):
    return [{"sent_id": sentence, "pos": [start, end], "type": kind}]


FAMILY = typed_record(
    {
        "title": "Pia Maln",
        "sents": [
            ["Pia", "Maln", "(", "Danish", ")", "is", "Gregor", "'s", "child", "."],
            ["She", "says", "it", "rains", "."],
        ],
        "vertexSet": [vertex("PER", 0, 2), vertex("LOC", 3, 4), vertex("PER", 6, 7)],
        "labels": [{"h": 0, "t": 2, "r": "P22", "evidence": [0]}, {"h": 2, "t": 0, "r": "P40"}],
    }
)
SLIP = FAMILY | {"relations": [*FAMILY["relations"], {"head": 0, "tail": 2, "relation": "P40"}]}
CONVENTIONS = Conventions([FAMILY] * 3, [FAMILY] * 10 + [SLIP])
CAPITALS = Capitals([["and", "the", "son", "of", "the", "poet", "is", "in", "Oslo"]])


def words(record, entity, key="mentions"):
    return [record["text"][start:end] for start, end in spans_of(entity.get(key, ()))]


def names(record):
    from_json(record)
    return {(entity["name"], entity.get("type")) for entity in record["entities"]}


def facts(record, listed=None):
    from_json(record)
    ends = [entity["name"] for entity in record["entities"]]
    listed = record["relations"] if listed is None else listed
    return {(ends[fact["head"]], fact["relation"], ends[fact["tail"]]) for fact in listed}


def row(passage, text, name, *pairs, qids=None):
    def end(word):
        start = text.index(word)
        qid = (qids or {}).get(word)
        return {"start": start, "end": start + len(word), "text": word, "qid": qid}

    listed = [{"subject": end(subject), "object": end(target)} for subject, target in pairs]
    return {"passage": passage, "text": text, "property": name, "facts": listed}


@pytest.mark.parametrize(
    ("tokens", "text"),
    [
        (
            "Voss ( born 1961 ) does n't own Aske 's boat .",
            "Voss (born 1961) doesn't own Aske's boat.",
        ),
        ('an Oslo - based " Blue Harbour " for $ 5', 'an Oslo-based "Blue Harbour" for $5'),
        ("` ` No , ' ' said O 'Dell", '"No," said O\'Dell'),
        ("the Malns ' house", "the Malns' house"),
    ],
)
def test_tokens_become_typed_text(tokens, text):
    assert typed([tokens.split()]).text == text


def test_a_blank_token_keeps_its_index():
    text = typed([["Hello", "."], ["\xa0", "Port", "\xa0", "Halvik"]])
    assert text.text[slice(*text.span(0, 4, sentence=1))] == "Port Halvik"


def test_docred_keeps_mentions_and_evidence_on_the_typed_text():
    assert FAMILY["text"] == "Pia Maln (Danish) is Gregor's child. She says it rains."
    assert names(FAMILY) == {("Pia Maln", "PER"), ("Danish", "LOC"), ("Gregor", "PER")}
    assert from_json(FAMILY).relations[0].evidence == (0,)


def test_a_teacher_adds_only_new_triples_and_they_have_scores():
    relations = completed(FAMILY, [(0, 2, "P22", 0.6), (0, 1, "P27", 0.4)])["relations"]
    assert [(r["relation"], r.get("score")) for r in relations] == [
        ("P22", None),
        ("P40", None),
        ("P27", 0.4),
    ]


def test_a_reference_must_agree_with_its_entity():
    she, it = (FAMILY["text"].index(word) for word in ("She", "it rains"))
    record = referenced(FAMILY, [[(0, 8), (she, she + 3), (it, it + 2)]])
    assert words(record, record["entities"][0], "references") == ["She"]


def test_remembered_labels_only_new_texts(tmp_path):
    path = tmp_path / "cache.jsonl"
    remembered(path, ["a"], lambda texts: [1 for _ in texts])
    assert remembered(path, ["a", "b"], lambda texts: [2 for _ in texts]) == {"a": 1, "b": 2}


def test_a_rare_reversed_label_does_not_make_direction_arguable():
    assert CONVENTIONS.arguable("P22") == [Neighbour("P22", False), Neighbour("P40", True)]


def test_knowledgenet_merges_rows_and_masks_the_other_relations_of_a_property():
    text = "Ruben Aske joined Kelvar, which he left."
    (record,) = knowledgenet_records(
        [
            row(
                "1:0",
                text,
                "EMPLOYEE_OR_MEMBER_OF",
                ("Ruben Aske", "Kelvar"),
                ("he", "Kelvar"),
                ("Ruben Aske", "which"),
            ),
            row("1:0", text, "PLACE_OF_BIRTH"),
        ]
    )
    assert facts(record) == {("Ruben Aske", "P108", "Kelvar")}
    assert words(record, record["entities"][0], "references") == ["he"]
    assert record["labelled"]["relations"] == ["P102", "P108", "P19", "P241", "P463", "P54"]
    assert ("Ruben Aske", "P463", "Kelvar") in facts(record, record["labelled"]["except"])


def test_knowledgenet_puts_the_passage_that_names_a_pronoun_first():
    qids = {"Ilsa Voss": "Q1", "She": "Q1"}
    _, record = knowledgenet_records(
        [
            row("1:90", "She lives in Oslo.", "PLACE_OF_RESIDENCE", ("She", "Oslo"), qids=qids),
            row("1:0", "Ilsa Voss is Danish.", "NATIONALITY", ("Ilsa Voss", "Danish"), qids=qids),
        ]
    )
    assert record["text"] == "Ilsa Voss is Danish. She lives in Oslo."
    assert facts(record) == {("Ilsa Voss", "P551", "Oslo")}
    assert record["labelled"]["pairs"] == [[0, 1], [1, 0]]


def test_knowledgenet_lends_a_name_to_a_pronoun_and_does_not_take_it_for_a_partner():
    known = "Ruben Aske said he is Danish."
    _, record = knowledgenet_records(
        [
            row("1:0", known, "NATIONALITY", ("Ruben Aske", "Danish"), ("he", "Danish")),
            row(
                "2:90",
                "He founded Kelvar with Salo.",
                "FOUNDED_BY",
                ("Kelvar", "He"),
                ("Kelvar", "Salo"),
            ),
        ]
    )
    assert record["text"] == "Ruben Aske founded Kelvar with Salo."
    assert facts(record) == {("Kelvar", "P112", "Ruben Aske"), ("Kelvar", "P112", "Salo")}


def test_knowledgenet_masks_a_property_whose_fact_has_no_name():
    text = "I live in Oslo."
    rows = [row("1:0", text, "PLACE_OF_RESIDENCE", ("I", "Oslo")), row("1:0", text, "SPOUSE")]
    (record,) = knowledgenet_records(rows)
    assert (record["relations"], record["labelled"]["relations"]) == ([], ["P26"])


def test_fewrel_restores_capitals_adds_inverses_and_leaves_out_unseen_relations(tmp_path):
    (tmp_path / "seen_train.json").write_text("{}")
    (tmp_path / "pid2name.json").write_text(json.dumps({"P22": ["father"], "P641": ["sport"]}))
    (tmp_path / "lowercased_relations.txt").write_text("father\nsport\n")
    line = "\t\tpia is the son of gregor in oslo .\tpia\t0\tgregor\t5\tQ1\tQ2\n"
    (tmp_path / "lowercased_train.tsv").write_text(f"1{line}2{line}")
    (record,) = read_fewrel(tmp_path, {"P22", "P641"}, CONVENTIONS, CAPITALS)
    assert record["text"] == "Pia is the son of Gregor in Oslo."
    assert facts(record) == {("Pia", "P22", "Gregor"), ("Gregor", "P40", "Pia")}


def test_core_names_the_company_and_follows_the_inversion(tmp_path):
    example = {
        "id": "1",
        "context": ["The", "company", "bought", "Kelvar", "."],
        **{"e1_start": 0, "e1_end": 1, "e2_start": 3, "e2_end": 3},
        "e1_name": "Dalmark (shipping)",
        "invert_relation": 1,
    }
    path = tmp_path / "train.json"
    kinds = ("acquired_by", "client_of", "undefined")
    path.write_text(json.dumps([example | {"relation": kind} for kind in kinds]))
    bought, client = read_core(path)
    assert bought["text"] == "Dalmark bought Kelvar."
    assert facts(bought) == {("Kelvar", "P127", "Dalmark")}
    assert (client["relations"], client["labelled"]["except"]) == ([], [])


def test_uner_has_nationalities_as_places(tmp_path):
    tags = {"Pia": "B-PER", "Maln": "I-PER", "'s": "O", "Danish": "B-OTH", "Fjord": "B-OTH"}
    lines = [f"{n}\t{word}\t{tag}" for n, (word, tag) in enumerate(tags.items(), 1)]
    path = tmp_path / "train.iob2"
    path.write_text("\n".join(["# newdoc id = a", f"# text = {' '.join(tags)}", *lines]))
    (record,) = read_uner(path, CONVENTIONS)
    assert record["text"] == "Pia Maln's Danish Fjord"
    assert names(record) == {("Pia Maln", "PER"), ("Danish", "LOC")}


def test_fewnerd_drops_a_sentence_with_a_name_that_its_task_does_not_label(tmp_path):
    (tmp_path / "task_0").mkdir()
    start = "The\tO\nKelvar\torganization-company\n"
    (tmp_path / "task_0/dev.txt").write_text(f"{start}poet\tO\n\n{start}of\tO\nAske\tO\n")
    (record,) = read_fewnerd(tmp_path, CONVENTIONS, CAPITALS)
    assert (record["text"], names(record)) == ("The Kelvar poet", {("Kelvar", "ORG")})


@pytest.mark.parametrize(
    ("label", "sure", "expected"),
    [
        ("I-PER", 0.9, [((0, 6), "LOC"), ((7, 15), "PER")]),
        ("I-PER", 0.5, None),
        ("I-ORG", 0.9, None),
    ],
)
def test_news_keeps_only_sure_and_well_formed_tags(label, sure, expected):
    tags = [Tag(0, 6, "B-MISC", 1), Tag(7, 10, "B-PER", 1), Tag(11, 15, label, sure)]
    assert sure_names("Danish Pia Maln", tags, CONVENTIONS) == expected
