import pytest

from erica_plugins.errors import InputError
from erica_plugins.formats.documents import read_labelled_documents

ANNOTATIONS = """\
T1\tPER 0 4\tIlsa
T2\tFounding 5 12\tfounded
T3\tORG 13 19\tKelvar
T4\tLOC 23 27\tOslo
R1\tplace Arg1:E1 Arg2:T4
R2\tbased_in Arg1:T3 Arg2:T4
E1\tFounding:T2 Agent:T1 Theme:T3
A1\tSpeculation E1
N1\tReference T4 GeoNames:3143244\tOslo
N2\tReference T3 Wikidata:Q7\tKelvar
N3\tReference T1 Staff:3143244\tIlsa
"""


def read(folder, annotations):
    (folder / "a.txt").write_text("Ilsa founded Kelvar in Oslo.")
    (folder / "a.ann").write_text(annotations)
    ((_, document),) = read_labelled_documents(folder)
    return document


def test_events_are_left_out_with_their_triggers_and_relations(tmp_path, caplog):
    document = read(tmp_path, ANNOTATIONS)
    assert [entity.name for entity in document.entities] == ["Ilsa", "Kelvar", "Oslo"]
    assert [(r.head, r.relation, r.tail) for r in document.relations] == [(1, "based_in", 2)]
    assert "a.ann: its events" in caplog.text
    with pytest.raises(InputError, match="line 12: cause: E9 is not one of the file's entities"):
        read(tmp_path, ANNOTATIONS + "R3\tcause Arg1:T1 Arg2:E9")


def test_an_id_keeps_its_database(tmp_path):
    ids = [entity.id for entity in read(tmp_path, ANNOTATIONS).entities]
    assert ids == ["Staff:3143244", "Q7", "GeoNames:3143244"]
