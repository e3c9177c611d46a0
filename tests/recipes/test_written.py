import re
from collections import defaultdict
from random import Random

import pytest

from erica_plugins.formats.document_json import from_json
from recipes.relations.written.__main__ import dev_records, training_records
from recipes.relations.written.compose import Grammar, Writer
from recipes.relations.written.facts import label
from recipes.relations.written.names import Names
from recipes.relations.written.patterns import HERE, Pattern, Section, Words, read_sections

SYLLABLES = ["ka", "lo", "mer", "tin", "sa", "vor", "ne", "dal", "ri"]
WORDS = [(first + second).title() for first in SYLLABLES for second in SYLLABLES]
POOLS = defaultdict(lambda: WORDS)
NOTATION = re.compile(r"[{}\[\]<>^@_|\x01-\x04]|[$*][A-Za-z]|%[a-z]")


def sections(part):
    return read_sections(HERE.glob(f"{part}/*.txt"))


@pytest.fixture(scope="module")
def records():
    return [*training_records(POOLS, 400, seed=1), *dev_records(POOLS, 100, seed=1)]


def test_spans_cover_names_and_pronouns(records):
    for record in records:
        assert not NOTATION.search(record["text"])
        for entity in record["entities"]:
            assert entity["mentions"]
            name = entity["name"].upper()
            for span in entity["mentions"]:
                written = record["text"][span["start"] : span["end"]].upper()
                initials = re.fullmatch(".*".join(["", *map(re.escape, written), ""]), name)
                assert written in name or initials
            for span in entity["references"]:
                written = record["text"][span["start"] : span["end"]].lower()
                assert re.fullmatch(r"s?he|his|him|her|its?|i|my|we|our|the \w+", written)


def test_the_project_reads_the_records(records):
    for record in records[::10]:
        assert len(from_json(record).relations) == len(record["relations"])


def test_a_seed_gives_the_same_texts():
    assert list(training_records(POOLS, 20, seed=3)) == list(training_records(POOLS, 20, seed=3))


def test_every_pattern_expands_and_can_state_its_own_facts():
    words, random = Words(), Random(0)
    names = Names(POOLS, words, held_out=False)
    grammar = Grammar([], words)
    for section in sections("train") + sections("dev"):
        for pattern in section.patterns:
            text = Writer(grammar, names, random).whole(pattern)
            assert not NOTATION.search(text.lstrip("*^").translate({1: "", 2: "", 3: "", 4: ""}))
            slots = {pattern.subject, *re.findall(r"\$([A-Z][a-z]*\d?)", pattern.text)}
            stated = [claim for claim in pattern.claims if not claim.mark]
            if stated and pattern.form != "d":
                assert any({claim.head, claim.tail} <= slots for claim in stated), pattern


def test_dev_wordings_are_not_in_training():
    words, random = Words(), Random(0)

    def wordings(part):
        texts = (p.text for section in sections(part) for p in section.patterns for _ in range(10))
        return {re.sub(r"(?<=\$[A-Z])\d", "", words.expand(text, random)) for text in texts}

    assert not wordings("dev") & wordings("train")


def test_invented_dev_names_are_not_in_training():
    def invented(held_out):
        names, random = Names(POOLS, Words(), held_out), Random(0)
        return {names.invented("surname", random) for _ in range(100)}

    assert not invented(True) & invented(False)


def test_a_denied_or_planned_fact_has_no_label(tmp_path):
    (tmp_path / "one.txt").write_text("== employer 1 => P108 P O\nP.v *work for $O\n")
    words, random = Words(), Random(0)
    dateline = Section("dateline", 0, False, [Pattern("d", "", "$C.caps -", ())])
    grammar = Grammar([*read_sections(tmp_path.glob("*.txt")), dateline], words)
    names = Names(POOLS, words, held_out=False)
    seen = set()
    for _ in range(600):
        writer = Writer(grammar, names, random)
        record = writer.draft.record(writer.text())
        if record["text"].lower().count(" for ") == 1:
            if re.search(r"(not|never|hopes to) work(ed)? for", record["text"]):
                seen.add("unstated")
                assert not record["relations"]
            elif re.fullmatch(r"[A-Z]\w+ [A-Z]\w+ works for [A-Z]\w+\.", record["text"]):
                seen.add("stated")
                assert [fact["relation"] for fact in record["relations"]] == ["P108"]
    assert seen == {"stated", "unstated"}


def test_a_fact_brings_its_inverse_and_masks_what_is_arguable():
    assert label([("parent", 0, 1)], [], ["male", "female"]) == ([("P25", 0, 1), ("P40", 1, 0)], [])
    true, unknown = label([("P19", 0, 1), ("P131", 1, 2)], [], ["male", "C", "N"])
    assert ("P17", 1, 2) in true
    assert {("P19", 0, 2), ("P27", 0, 2)} <= set(unknown)


def test_dev_never_asks_about_a_fact_that_is_true_or_masked(records):
    for record in records[400:]:
        facts = record["relations"] + record["labelled"]["except"]
        listed = {(fact["head"], fact["tail"], fact["relation"]) for fact in facts}
        for fact in record["unstated"]:
            assert fact["relations"]
            assert not listed & {(fact["head"], fact["tail"], r) for r in fact["relations"]}
