import json
import subprocess
import sys
from dataclasses import replace
from functools import partial
from importlib.util import find_spec

import pytest
from filelock import FileLock

from erica_plugins.errors import InputError
from erica_plugins.knowledge.corpus.builder import build_corpus
from erica_plugins.knowledge.corpus.storage import read_manifest, shard_paths
from erica_plugins.parallel.runners import LocalRunner, RayRunner
from tests.knowledge.helpers import ALL_INPUTS, FIXTURES, read_corpus, saved


@pytest.fixture(scope="module")
def sharded(settings):
    """One shard for each article."""
    return replace(settings, shard_characters=1)


@pytest.fixture(scope="module")
def whole(kb, sharded, tmp_path_factory):
    folder = tmp_path_factory.mktemp("whole")
    build_corpus(ALL_INPUTS, kb, folder, settings=sharded)
    return folder


@pytest.fixture
def run(kb, sharded, tmp_path):
    return partial(
        build_corpus, inputs=ALL_INPUTS, knowledge_base=kb, output=tmp_path / "c", settings=sharded
    )


@pytest.fixture
def interrupted(run, tmp_path):
    def stop_after_two(task, indexes):
        yield from map(task, indexes[:2])
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run(runner=stop_after_two)
    return tmp_path / "c"


def contents(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir() if path.name != ".lock"}


def test_the_manifest_counts_documents_and_triples(whole):
    manifest = read_manifest(whole)
    assert manifest.documents == len(read_corpus(whole)) == len(manifest.shards) == 5
    assert manifest.relations == {"P19": 5, "P17": 4, "P159": 4, "P112": 3, "P108": 2, "P106": 1}


def test_the_size_of_shards_does_not_change_documents(whole, build):
    assert build(*ALL_INPUTS)[0] == read_corpus(whole)


def test_a_stopped_run_goes_on_where_it_stopped(interrupted, run, whole):
    with pytest.raises(InputError, match="unfinished; run the same"):
        shard_paths(interrupted)
    (interrupted / ".draft-of-a-killed-run").mkdir()
    asked = []

    def recording(task, indexes):
        asked.extend(indexes)
        return map(task, indexes)

    statistics = run(runner=recording)
    assert run(runner=recording) == statistics
    assert asked == [2, 3, 4, 5]
    assert contents(interrupted) == contents(whole)


def test_other_inputs_or_settings_do_not_mix(interrupted, run, sharded, kb_without_titles):
    changes = {
        "inputs": {"inputs": ALL_INPUTS[:2]},
        "kb": {"knowledge_base": kb_without_titles},
        "exclude": {"exclude": ALL_INPUTS[2:]},
        "min_words": {"settings": replace(sharded, min_words=6)},
    }
    for name, change in changes.items():
        with pytest.raises(InputError, match=rf"other inputs or settings \({name}\)"):
            run(**change)
    run()
    with pytest.raises(InputError, match="other inputs or settings"):
        run(**changes["inputs"])


def test_a_run_that_kept_nothing_says_why_and_binds_no_other(run, sharded):
    with pytest.raises(InputError, match="too_few_words: 6"):
        run(settings=replace(sharded, min_words=129))
    with pytest.raises(InputError, match="spacy download"):
        run(settings=replace(sharded, spacy_pipeline="misspelt"))
    assert run()["documents"] == 5


def test_a_folder_with_other_files_or_another_run_is_refused(run, tmp_path):
    (tmp_path / "c").mkdir()
    with FileLock(tmp_path / "c" / ".lock"), pytest.raises(InputError, match="another run"):
        run()
    saved(tmp_path / "c" / "notes.txt", "mine")
    with pytest.raises(InputError, match="holds other files"):
        run()


def test_other_versions_and_missing_shards_are_refused(whole, tmp_path):
    manifest = read_manifest(whole).model_dump()
    saved(tmp_path / "manifest.json", json.dumps(manifest))
    with pytest.raises(InputError, match=r"shard-00000\.jsonl\.gz: is missing"):
        shard_paths(tmp_path)
    saved(tmp_path / "manifest.json", json.dumps(manifest | {"format_version": 2}))
    with pytest.raises(InputError, match="format_version: is 2"):
        shard_paths(tmp_path)


def test_local_processes_write_the_same_bytes(run, whole, tmp_path):
    run(runner=LocalRunner(2))
    assert contents(tmp_path / "c") == contents(whole)


# Ray reads its settings when it is first imported, so `importorskip` would be too early.
@pytest.mark.skipif(not find_spec("ray"), reason="needs the ray extra")
def test_ray_writes_the_same_bytes_and_passes_errors_on(run, whole, tmp_path, monkeypatch, capfd):
    runner = RayRunner(1)
    monkeypatch.delenv("RAY_ADDRESS", raising=False)

    def refuse(index):
        raise InputError(f"page {index}: is bad")

    def name_gpus(index):
        import ray

        raise InputError(f"has the GPUs {ray.get_gpu_ids()}")

    # Ray takes its number of GPUs on trust.
    monkeypatch.setenv("RAY_OVERRIDE_RESOURCES", '{"GPU": 1}')
    try:
        run(runner=runner)
        assert capfd.readouterr().out == ""
        assert sys.modules["ray"].util.get_node_ip_address() == "127.0.0.1"
        with pytest.raises(InputError, match=r"^page 7: is bad$"):
            list(runner(refuse, [7]))
        with pytest.raises(InputError, match=r"^has the GPUs \['?0'?\]$"):
            list(RayRunner(1, use_gpu=True)(name_gpus, [0]))
    finally:
        sys.modules["ray"].shutdown()
    assert contents(tmp_path / "c") == contents(whole)


def test_the_commands_print_statistics(allennlp, settings, tmp_path):
    kb, folder = tmp_path / "kb.duckdb", tmp_path / "corpus"
    built = allennlp("build-kb", "--wikidata", FIXTURES / "wikidata.json", "--output", kb)
    assert json.loads(built)["triples"] == 8
    options = ["--kb", kb, "--output", folder, "--spacy-pipeline", settings.spacy_pipeline]
    options += ["--min-words", 5, "--min-entities", 2, "--min-triples", 1]
    assert json.loads(allennlp("build-corpus", *ALL_INPUTS, *options))["documents"] == 5
    with pytest.raises(SystemExit, match=r"error: missing\.xml: no such file"):
        allennlp("build-corpus", "missing.xml", *options)


def test_importing_the_builders_loads_no_heavy_library():
    code = (
        "import sys\n"
        "import erica_plugins.knowledge.corpus.builder, erica_plugins.knowledge.kb.builder\n"
        "print({'torch', 'allennlp', 'spacy', 'duckdb', 'ray', 'mwxml'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"
