from allennlp.predictors import Predictor

from benchmarks.rewriting import resolved, score_written, written_texts


def test_the_bundled_resolver_damages_few_texts_and_resolves_most_pronouns():
    cases = list(written_texts())
    documents = resolved(Predictor.from_path("pretrained:coref"), (case.text for case in cases))
    report = score_written(cases, documents)
    assert report["damaged"] <= 0.02, report["errors"]
    assert report["resolved"] >= 0.95
