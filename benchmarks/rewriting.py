"""Measures how often rewriting is right, and how many pronouns it replaces.

python benchmarks/rewriting.py                      # the written texts
python benchmarks/rewriting.py --data data --min-score 0.5 0.7 0.9
"""

import argparse
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

from more_itertools import chunked

from erica_plugins.document import Document, Entity, Labelled, Mention, Span
from erica_plugins.formats.coref_files import read_listings
from erica_plugins.text.naming import name_in, plain_words, wording_of
from erica_plugins.text.phrases import PRONOUNS, Kind
from erica_plugins.text.rewriting import MIN_SCORE, Rewriting
from erica_plugins.text.rewriting.context import Context
from erica_plugins.text.rewriting.targets import find_targets
from erica_plugins.text.segmentation import from_text
from erica_plugins.text.spelling import spelling

TEXTS = Path(__file__).parent.parent / "fixtures/rewriting/texts.txt"
_CHOICE = re.compile(r"\{(.*?)=(.*?)\}")


class Written(NamedTuple):
    kind: str
    text: str
    allowed: dict[Span, list[str]]
    """What each span that may change may become, in lower case."""


def written_texts(path: Path = TEXTS) -> Iterator[Written]:
    kind = ""
    for line in path.read_text("utf-8").splitlines():
        if line.startswith("== "):
            kind = line[3:]
        elif line and not line.startswith("#"):
            text, *parts = _CHOICE.split(line.replace("\\n", "\n"))
            allowed = {}
            for old, wordings, rest in chunked(parts, 3):
                allowed[Span(len(text), len(text) + len(old))] = wordings.lower().split("|")
                text += old + rest
            yield Written(kind, text, allowed)


def is_personal(word: str) -> bool:
    """Third persons, with their possessives and without reflexives."""
    is_third = PRONOUNS.get(word.lower()) in (Kind.HE, Kind.SHE, Kind.IT, Kind.THEY)
    return is_third and "sel" not in word.lower() and word != "IT"


def resolved(predictor: Any, texts: Iterable[str]) -> list[Document]:
    outputs = (
        o for b in chunked(texts, 8) for o in predictor.predict_batch_json([{"text": t} for t in b])
    )

    def entity(found: dict[str, Any]) -> Entity:
        mentions = tuple(Mention(m["start"], m["end"]) for m in found["mentions"])
        scores = tuple(m.get("score") for m in found["mentions"])
        return Entity(found["name"], mentions, found["type"], scores=scores)

    return [
        replace(from_text(o["text"]), entities=tuple(map(entity, o["entities"]))) for o in outputs
    ]


def score_written(
    cases: list[Written], documents: list[Document], min_score: float = MIN_SCORE
) -> dict[str, Any]:
    """A text is damaged by any change that it does not list."""
    damaged, right, pronouns = [], 0, 0
    for case, document in zip(cases, documents, strict=True):
        rewriting = Rewriting(document, min_score=min_score)
        good = {span for span, new in rewriting.edits if new.lower() in case.allowed.get(span, ())}
        if len(good) < len(rewriting.edits):
            damaged.append(f"{case.kind}: {rewriting.text}")
        right += sum(is_personal(document.text_of(span)) for span in good)
        pronouns += sum(is_personal(document.text_of(span)) for span in case.allowed)
    return {
        "texts": len(cases),
        "damaged": round(len(damaged) / len(cases), 3),
        "pronouns": pronouns,
        "resolved": round(right / pronouns, 3),
        "errors": damaged,
    }


def score_labelled(
    gold: list[Document], documents: list[Document], min_score: float = MIN_SCORE
) -> dict[str, Any]:
    """A replacement is right if its wording is in the gold cluster of the mention.

    Mentions are matched by their heads, and names by their spelling too, since a headline's name
    may be unmarked. The replacement of a mention that TNE does not mark is not judged.
    """
    counts: Counter[str] = Counter()
    errors = []
    for key, document in zip(gold, documents, strict=True):
        words = plain_words(document)
        clusters: dict[int, set[int]] = {}
        names: dict[str, set[int]] = {}
        for number, entity in enumerate(key.entities or ()):
            for mention in entity.mentions:
                clusters.setdefault(_head(document, words, mention), set()).add(number)
                if name := name_in(document, words, mention):
                    names.setdefault(spelling(document, name), set()).add(number)
        wordings = {t.span: t.wording for t in find_targets(Context(document), False, min_score)}
        counts["pronouns"] += sum(map(is_personal, words))
        for span, new in Rewriting(document, min_score=min_score).edits:
            counts["replaced"] += is_personal(document.text_of(span))
            own = clusters.get(_head(document, words, span))
            if own is None and key.labelled is None:
                own = set()
            if own is not None:
                counts["judged"] += 1
                wording = wordings[span].span
                holders = clusters.get(_head(document, words, wording), set())
                if own & (holders | names.get(spelling(document, wording), set())):
                    counts["right"] += 1
                else:
                    before, after = (
                        document.text[: span.start][-150:],
                        document.text[span.end :][:40],
                    )
                    errors.append(f"{before}{{{document.text_of(span)}={new}}}{after}")
    return {
        "documents": len(gold),
        "judged": counts["judged"],
        "right": round(counts["right"] / max(1, counts["judged"]), 3),
        "pronouns": counts["pronouns"],
        "replaced": round(counts["replaced"] / counts["pronouns"], 3),
        "errors": errors,
    }


def _head(document: Document, words: list[str], span: Span) -> int:
    """The sets disagree with each other on where a mention starts and ends, and not on its head."""
    wording = wording_of(document, words, span)
    return wording.words.start + wording.phrase.head


def tne(data: Path) -> Iterator[Document]:
    """It marks no "it" and no possessive pronoun. Its `layout` gives the line breaks."""
    for line in (data / "tne/dev.jsonl").read_text("utf-8").splitlines():
        record = json.loads(line)
        characters = list(record["text"])
        for block in (*record["layout"]["subtitles"], *record["layout"]["paragraphs"]):
            if characters[block["start_index"] - 1] == " ":
                characters[block["start_index"] - 1] = "\n"
        spans = {np["id"]: Mention(np["first_char"], np["last_char"]) for np in record["nps"]}
        entities = tuple(Entity("", tuple(spans[m] for m in c["members"])) for c in record["coref"])
        text = "".join(characters)
        yield Document(text, (), (), entities, labelled=Labelled())


def gum(data: Path) -> Iterator[Document]:
    for path in sorted(data.glob("gum_full/dev/*.conllu")):
        yield from (listing.document for listing in read_listings(path))


def main() -> None:
    from allennlp.predictors import Predictor

    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--model", default="pretrained:coref")
    parser.add_argument("--data", type=Path, help="the folder that holds tne and gum_full")
    parser.add_argument("--documents", type=int, default=500, help="the most to take from a set")
    parser.add_argument("--min-score", type=float, nargs="+", default=[MIN_SCORE])
    parser.add_argument("--errors", action="store_true", help="print each wrong replacement")
    args = parser.parse_args()
    predictor = Predictor.from_path(args.model)
    sets: list[tuple[str, Any, list[Any]]] = [("written", score_written, list(written_texts()))]
    for read in (tne, gum) if args.data else ():
        sets.append((read.__name__, score_labelled, list(islice(read(args.data), args.documents))))
    for name, score, cases in sets:
        documents = resolved(predictor, (case.text for case in cases))
        for min_score in args.min_score:
            report = score(cases, documents, min_score)
            errors = report.pop("errors")
            print(json.dumps({"set": name, "min_score": min_score, **report}))
            for error in errors if args.errors else ():
                print("   ", json.dumps(error, ensure_ascii=False))


if __name__ == "__main__":
    main()
