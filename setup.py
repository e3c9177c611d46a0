"""Ships the edited AllenNLP beside the plugin. All other metadata is in pyproject.toml."""

import sys
from pathlib import Path

from setuptools import find_packages, setup

ROOT = Path(__file__).resolve().parent
sys.path.insert(0, str(ROOT))

from build_support.upstream import PACKAGES, prepare  # noqa: E402

upstream = prepare(ROOT)
setup(
    packages=find_packages(include=["erica_plugins*"]) + find_packages(str(upstream)),
    package_dir={name: f"{upstream.name}/{name}" for name in PACKAGES},
    package_data={
        "erica_plugins": [
            "py.typed",
            "pretrained/*.tar.gz",
            "pretrained/*.md",
            "export/view/*",
            "text/*.tsv",
        ],
        **{name: ["py.typed", "LICENSE", "NOTICE"] for name in PACKAGES},
    },
)
