"""Scores the rules that cut sentences and group names, against labelled data.

python benchmarks/text_rules.py data
"""

import argparse
import json
import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import accumulate, combinations
from pathlib import Path

from erica_plugins.document import Document
from erica_plugins.formats.documents import read_documents
from erica_plugins.text.marks import without_marks
from erica_plugins.text.names import group_mentions
from erica_plugins.text.segmentation import from_text

WIDTHS = (40, 72, 100)
_HAS_A_STOP = re.compile(r"""[.!?]["”’)\]]*\Z""")


def scores(pairs: Iterable[tuple[set, set]]) -> dict[str, float]:
    """Each pair is what was found and what is right."""
    counts: Counter[str] = Counter()
    for found, gold in pairs:
        counts.update(right=len(found & gold), found=len(found), gold=len(gold))
    shares = {"precision": counts["found"], "recall": counts["gold"]}
    return {name: round(counts["right"] / whole, 3) for name, whole in shares.items()}


def typed(document: Document) -> list[str]:
    """DocRED's sentences, without the spaces that its tokeniser put around punctuation."""
    texts = (" ".join(document.text_of(sentence).split()) for sentence in document.sentences)
    tight = (re.sub(r" (?=[,.;:!?)\]%]|'s\b)|(?<=[(\[$]) ", "", text) for text in texts)
    return [re.sub(r'" (.*?) "', r'"\1"', text).replace(" - ", "-") for text in tight]


def gum_sentences(path: Path) -> list[str]:
    texts = re.findall(r"^# text = (.*)", path.read_text("utf-8"), re.MULTILINE)
    return [without_marks(text).strip() for text in texts]


def ends(text: str) -> set[int]:
    return {sentence.end for sentence in from_text(text).sentences}


def sentence_ends(sentences: list[str]) -> tuple[set[int], set[int]]:
    """A sentence with no stop, such as a heading, gets a line break after it."""
    text = "".join(s + (" " if _HAS_A_STOP.search(s) else "\n") for s in sentences)
    return ends(text), {end - 1 for end in accumulate(len(s) + 1 for s in sentences)}


def misread_wraps(texts: list[str], width: int) -> float:
    """The share of line breaks that change where a sentence ends."""
    wrapper = textwrap.TextWrapper(width, break_long_words=False, break_on_hyphens=False)
    wrapped = [wrapper.fill(text) for text in texts]
    changed = sum(len(ends(a) ^ ends(b)) for a, b in zip(texts, wrapped, strict=True))
    return round(changed / sum(text.count("\n") for text in wrapped), 4)


def name_pairs(documents: list[Document], with_types: bool) -> Iterator[tuple[set, set]]:
    for document in documents:
        entities = [e for e in document.entities or () if e.type not in ("TIME", "NUM")]
        labelled = sorted({(m, i) for i, entity in enumerate(entities) for m in entity.mentions})
        types = [entities[owner].type for _, owner in labelled] if with_types else None
        groups = group_mentions(document, [mention for mention, _ in labelled], types)
        everything = combinations(range(len(labelled)), 2)
        gold = {(a, b) for a, b in everything if labelled[a][1] == labelled[b][1]}
        yield {pair for group in groups for pair in combinations(group, 2)}, gold


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds docred and gum_full")
    data = parser.parse_args().data
    documents = [document for _, document in read_documents(data / "docred/dev.json")]
    docred = [typed(document) for document in documents]
    gum = [gum_sentences(path) for path in sorted(data.glob("gum_full/dev/*.conllu"))]
    texts = [" ".join(sentences) for sentences in docred]
    report = {
        "docred_sentences": scores(map(sentence_ends, docred)),
        "gum_sentences": scores(map(sentence_ends, gum)),
        "misread_wraps": {width: misread_wraps(texts, width) for width in WIDTHS},
        "names_with_types": scores(name_pairs(documents, True)),
        "names_without_types": scores(name_pairs(documents, False)),
    }
    print(json.dumps({"docred_documents": len(documents), **report}, indent=2))


if __name__ == "__main__":
    main()
