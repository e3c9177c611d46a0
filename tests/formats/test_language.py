import json

import pytest

from erica_plugins.formats.language import warn_unless_english
from erica_plugins.formats.sources import read_sources


@pytest.mark.parametrize(
    ("text", "warnings"),
    [
        ("Ilsa Voss gründete Kelvar in Oslo. Sie lebt noch dort. " * 200, 1),
        ("Ilsa Voss est née à Lyon en 1967.", 1),
        ("Ilsa Voss woont in Utrecht en is de eigenaar van het bedrijf.", 1),
        ("伊尔莎在奥斯陆创办了一家公司。", 1),
        ("Ilsa Voss founded Kelvar in Oslo, where she still lives.", 0),
        ("Zoë Marchetti married Jean-Luc Ferrand in São Paulo.", 0),
        ("Maarja Kask, Astrid Lindqvist, Pieter van Dalen", 0),
        ("Ilsa met Dell.", 0),
        ("1990 2001", 0),
        ("", 0),
    ],
    ids=range(10),
)
def test_one_warning_for_another_language(text, warnings, caplog):
    warn_unless_english("a.txt", text)
    assert caplog.text.count("a.txt: is not English") == warnings


def test_each_record_is_judged_alone(tmp_path, caplog):
    texts = ["She founded the firm.", "Sie hat die Firma vor vielen Jahren gegründet."]
    (tmp_path / "a.json").write_text(json.dumps([{"text": text} for text in texts]))
    assert len(list(read_sources(str(tmp_path / "a.json")))) == 2
    assert [message.split(": ")[1] for message in caplog.messages] == ["record 2"]
