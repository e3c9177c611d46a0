import inspect
import re
from pathlib import Path

import pytest

import erica_plugins
from erica_plugins.extraction.extractor import Extractor

ROOT = Path(__file__).parent.parent
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])


def without_code_blocks(page):
    return re.sub(r"(?s)```.*?```", "", page.read_text(encoding="utf-8"))


def test_the_reference_has_every_exported_name_with_its_members_and_parameters():
    names = set(erica_plugins.__all__)
    for exported in (Extractor, *(getattr(erica_plugins, n) for n in erica_plugins.__all__)):
        is_class = inspect.isclass(exported)
        names.update(vars(exported) if is_class else inspect.signature(exported).parameters)
    in_code = " ".join(re.findall(r"`[^`]+`", without_code_blocks(ROOT / "docs/api.md")))
    missing = names - set(re.findall(r"\w+", in_code)) - {"owner"}
    assert not [name for name in missing if name[0] != "_"]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    links = re.findall(r"\]\(([^():#]*)(?:#([^()]+))?\)", without_code_blocks(page))
    for path, anchor in links:
        target = page.parent / path if path else page
        assert target.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.+)", without_code_blocks(target))
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]
