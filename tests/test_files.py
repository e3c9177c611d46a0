import bz2
import gzip
import shutil
from pathlib import Path

import pytest
import torch

from erica_plugins.archives.weights import write_weights
from erica_plugins.errors import InputError
from erica_plugins.files import open_text, replacing


def test_a_failed_write_keeps_the_old_file(tmp_path):
    path = tmp_path / "out.txt"
    path.write_text("good")
    with pytest.raises(KeyboardInterrupt), replacing(path) as draft:
        draft.write_text("half")
        raise KeyboardInterrupt
    assert path.read_text() == "good"
    assert list(tmp_path.iterdir()) == [path]


def test_a_link_is_written_through(tmp_path):
    (tmp_path / "link").symlink_to(tmp_path / "real")
    with replacing(tmp_path / "link") as draft:
        draft.write_text("new")
    assert (tmp_path / "real").read_text() == "new"


def test_a_missing_folder_is_named(tmp_path):
    with pytest.raises(InputError, match="absent does not exist"), replacing(tmp_path / "absent/a"):
        pass


def test_a_replaced_file_keeps_its_mode(tmp_path):
    path = tmp_path / "private.txt"
    path.touch(0o600)
    with replacing(path) as draft:
        draft.write_text("new")
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("new", 0o600)


def test_an_empty_folder_is_replaced_as_windows_allows(tmp_path, monkeypatch):
    monkeypatch.setattr(Path, "replace", lambda draft, target: shutil.copytree(draft, target))
    (tmp_path / "out").mkdir(0o700)
    with replacing(tmp_path / "out") as draft:
        (draft / "inner").mkdir(parents=True)
    assert (tmp_path / "out" / "inner").is_dir()
    assert (tmp_path / "out").stat().st_mode & 0o777 == 0o700


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
@pytest.mark.parametrize("size", [1, 100_000])
def test_a_full_disk_names_the_file(size):
    with pytest.raises(OSError, match=r"^/dev/full: No space"), replacing("/dev/full") as draft:
        draft.write_text("x" * size)
    with pytest.raises(OSError, match=r"^/dev/full: No space"):
        write_weights({"weight": torch.zeros(size)}, "/dev/full")


@pytest.mark.parametrize(("name", "packer"), [("B.TXT.GZ", gzip), ("b.txt.Bz2", bz2)])
def test_a_compressed_file_is_known_in_any_letter_case(tmp_path, name, packer):
    (tmp_path / name).write_bytes(packer.compress("é\r\n".encode("utf-8-sig")))
    with open_text(tmp_path / name) as file:
        assert file.read() == "é\n"
