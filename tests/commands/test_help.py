import subprocess
import sys

from allennlp.commands import Subcommand

from erica_plugins.commands.quick_help import COMMANDS, answer_help


def test_the_quick_help_lists_every_command():
    assert sorted(COMMANDS) == sorted(Subcommand.list_available())


def test_it_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "allennlp", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = {line.split()[-1] for line in done.stderr.splitlines()}
    assert "extract" in done.stdout and "argparse" in imported
    assert not imported & {"torch", "transformers", "spacy", "numpy"}


def test_another_plugin_gets_allennlps_own_help(tmp_path, monkeypatch):
    (tmp_path / ".allennlp_plugins").write_text("erica_plugins\nmine\n")
    monkeypatch.chdir(tmp_path)
    assert not answer_help(["--help"])
