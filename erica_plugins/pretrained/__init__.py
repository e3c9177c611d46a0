"""The bundled model archives. Commands and `load_archive` know them as `pretrained:NAME`."""

from pathlib import Path

FOLDER = Path(__file__).parent
