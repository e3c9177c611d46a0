from pathlib import Path

import allennlp
import pytest

from build_support.edits import EDITS, Edit
from build_support.upstream import apply


def test_an_edit_that_matches_nothing_fails_the_build(tmp_path):
    (tmp_path / "allennlp").mkdir()
    (tmp_path / "allennlp/a.py").write_text("x = 1\n")
    with pytest.raises(RuntimeError, match="nothing matches 'y = 1'"):
        apply(Edit("a.py", "y = 1", "y = 2", "a reason"), tmp_path)


def test_the_licence_and_every_change_are_shipped():
    package = Path(allennlp.__file__).parent
    assert "Apache License" in (package / "LICENSE").read_text()
    for edit in EDITS:
        notice = (package.with_name(edit.package) / "NOTICE").read_text()
        assert f"{edit.path}: {edit.reason}" in notice
