import re
import shutil
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest
from allennlp.common import Params
from allennlp.data import DatasetReader

from erica_plugins.errors import InputError
from erica_plugins.formats.tagged import from_tagged
from erica_plugins.glue.tasks import TASKS
from erica_plugins.modeling.examples.example import example_of

FILES = {
    "semeval": "semeval/train.txt",
    "tacred": "tacred/train.json",
    "wiki80": "wiki80/train.txt",
    "figer": "figer/train.label",
    "wikihop": "wikihop/train.json",
    **{task: f"glue/{task}.tsv" for task in TASKS},
}


def read(task, path=None, **settings):
    settings |= {"type": "glue", "task": task} if task in TASKS else {"type": task}
    instances = DatasetReader.from_params(Params(settings)).read(path or f"fixtures/{FILES[task]}")
    return [replace(example_of(instance), place="") for instance in instances]


def names(example):
    return [entity.name for entity in example.document.entities]


def edited(tmp_path, file, edit):
    shutil.copytree(Path("fixtures", file).parent, tmp_path, dirs_exist_ok=True)
    path = tmp_path / Path(file).name
    path.write_bytes(edit(path.read_text()).encode())
    return path


@pytest.mark.parametrize("task", FILES)
def test_a_bom_crlf_and_empty_rows_change_nothing(task, tmp_path):
    path = edited(tmp_path, FILES[task], lambda text: f"\ufeff\n{text}\n\n".replace("\n", "\r\n"))
    assert read(task, path) == read(task) != []


@pytest.mark.parametrize(
    ("task", "old", "new", "message"),
    [
        ("semeval", "</e2> broke", " broke", r"line 13 \(record 4\): sentence: .*<e2> is unclosed"),
        ("semeval", "<e1>oar", "oar", r"record 4.*</e1> closes no <e1>"),
        ("semeval", "<e1>oar</e1>", "oar", r"record 4.*found 1"),
        ("semeval", "\nOther", "\nOdd", r"record 5\): relation: 'Odd' is an unknown label"),
        ("semeval", "\nOther", "", r"record 5\): relation: is missing"),
        ("tacred", "no_relation", "per:ages", r"record 4 \('t3'\): .*unknown label.*'per:age'"),
        ("tacred", '"obj_end": 8', '"obj_end": 10', r"record 3 .*obj_end.* outside the sentence"),
        ("wiki80", "[8, 9]", "[9, 8]", r"line 3: t.pos: .* reversed"),
        ("wiki80", '"met"}', '"Founded By"}', r"line 4: relation: .* is spelt 'founded by'"),
        ("figer", "B-/person\n", "I-/person\n", r"line 1: tag: .* follows no B-"),
        ("figer", "/person/artist", "/poet", r"line 13: mentions\[0\].labels: '/poet' is an unk"),
        ("wikihop", '"answer": "mara"', '"answer": "x"', r"3 \('q2'\): answer: 'x' is not one"),
        ("rte", "\tentailment", "\tyes", r"line 2: label: 'yes' is an unknown label"),
        ("stsb", "4.2", "nan", r"line 3: score: expected a number"),
        ("mrpc", "\tTobin left.", "", r"line 4: has 4 tab-separated cells"),
        ("qnli", "\t", ",", r"line 1: the header has no tab-separated column 'question'"),
    ],
)
def test_an_error_names_the_file_and_the_record(task, old, new, message, tmp_path):
    path = edited(tmp_path, FILES[task], lambda text: text.replace(old, new))
    with pytest.raises(InputError, match=f"^{re.escape(str(path))}: .*{message}"):
        read(task, path)


def test_semeval_keeps_inner_quotes_and_splits_a_word_at_a_tag():
    example = read("semeval")[2]
    assert example.document.text == 'She put the "old" maps into adrawer.'
    assert example.document.word_texts()[-3:] == ["a", "drawer", "."]
    assert (names(example), example.gold) == (["maps", "drawer"], "Entity-Destination(e1,e2)")


def test_tags_may_nest_and_come_in_any_order():
    document = from_tagged("<e2><e1>Orvale</e1> Mills</e2> left")
    assert [entity.mentions for entity in document.entities] == [((0, 6),), ((0, 12),)]


def test_tacred_includes_its_ends_and_restores_brackets():
    for ours, wiki in zip(read("tacred"), read("wiki80"), strict=True):
        assert replace(ours.document, id=None) == wiki.document
    assert names(read("tacred")[0]) == ["Kelvar", "Ilsa Voss"]


def test_both_forms_of_figer_agree():
    examples = read("figer", "fixtures/figer/train.json")
    assert examples == read("figer")
    assert examples[3].gold == [["/people/ethnicity"], ["/person"]]


def test_candidates_are_whole_words_in_any_case():
    _, second, third = read("wikihop")
    assert [second.document.text_of(*e.mentions) for e in second.document.entities] == [
        "Orvale",
        "St. Dell",
    ]
    assert [len(entity.mentions) for entity in third.document.entities] == [1, 1, 1]
    masked = read("wikihop", "fixtures/wikihop_masked/train.json")[1]
    assert [len(entity.mentions) for entity in masked.document.entities] == [1, 1, 0]


def test_glue_keeps_quotes_as_text_except_a_spreadsheets(tmp_path):
    assert read("mrpc")[1].document.text == '"It rained all day.'
    assert read("qqp")[0].second.text == 'Who is "the founder" of Kelvar?'
    broken = edited(tmp_path, FILES["qqp"], lambda text: text.replace("Who left", "Who\nleft"))
    assert read("qqp", broken)[2].document.text == "Who\nleft?"


def test_partitions_nest_keep_every_label_and_never_hold_the_dev_part(tmp_path):
    path = tmp_path / "train.txt"
    labels = ["Other"] * 6 + ["Cause-Effect(e1,e2)"]
    records = (f'{n}\t"<e1>a</e1> <e2>b</e2>"\n{labels[n % 7]}\n' for n in range(1, 201))
    path.write_text("".join(records))

    def ids(part, **settings):
        return {e.document.id: e.gold for e in read("semeval", f"{path}#{part}", **settings)}

    dev, train, tenth = ids("dev"), ids("train"), ids("train", fraction=0.1)
    assert (len(dev), len(train), len(dev | train)) == (20, 180, 200)
    assert sorted(Counter(tenth.values()).values()) == [2, 16]
    assert ids("train", fraction=0.01).keys() < tenth.keys() < train.keys()
    assert tenth != ids("train", fraction=0.1, seed=1)


@pytest.mark.parametrize(
    ("task", "data", "file", "count"),
    [
        ("semeval", "semeval", "TEST_FILE_FULL.TXT", 2717),
        ("wiki80", "wiki80", "train_0.01.txt", 400),
        ("tacred", "tacred_sample", "dev.json", 20),
        ("figer", "figer", "exp.label", 434),
        ("wikihop", "wikihop", "dev.masked.json", 5),
        ("mrpc", "glue_sample", "MRPC/dev.tsv", 408),
        ("qqp", "glue_sample", "QQP/train.tsv", 2000),
    ],
)
def test_the_published_files(task, data, file, count, real_data):
    assert len(read(task, real_data(data) / file)) == count
