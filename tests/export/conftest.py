import pytest

from erica_plugins.export.writer import Writer


@pytest.fixture
def written(tmp_path):
    def write(name, results):
        path = tmp_path / f"graph.{name}"
        Writer.by_name(name)().write(iter(results), str(path))
        return path

    return write
