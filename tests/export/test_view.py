"""The page, in the system's Chromium."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

from tests.export.results import NAMES, hostile, linked, result


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium")
    quiet = ["--disable-background-networking", "--disable-component-update", "--disable-sync"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=quiet)


@pytest.fixture
def view(browser, written):
    context = browser.new_context(offline=True)
    page, requests, errors = context.new_page(), [], []
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))

    def open_page(results):
        page.goto(written("html", results).as_uri())
        return page

    yield open_page
    context.close()
    assert len(requests) == 1 and errors == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def test_a_click_lights_the_evidence_and_the_slider_filters(view):
    page = view(linked())
    assert texts(page, "#text") == [linked()[0]["text"]]
    assert texts(page, "mark") == ["Ilsa", "Kelvar", "Kelvar", "Oslo"]
    page.get_by_role("cell", name="based in").click()
    assert texts(page, ".evidence") == ["Kelvar is in Oslo."]
    assert texts(page, "mark.chosen") == ["Kelvar", "Kelvar", "Oslo"]
    assert texts(page, "#edges .chosen text") == ["based in"]
    page.fill("#threshold", "0.5")
    assert texts(page, "td") == ["Kelvar", "founded by", "Ilsa", "0.90", ""]
    assert sorted(texts(page, "#nodes text")) == ["Ilsa", "Kelvar"]


def test_all_documents_make_one_graph_and_a_triple_opens_its_own(view):
    page = view(linked())
    page.select_option("#document", "all")
    assert sorted(texts(page, "#nodes text")) == ["Ilsa", "Ilsa", "Kelvar", "Oslo"]
    page.get_by_role("cell", name="met").click()
    assert texts(page, "#title, .evidence") == ["b", "Kelvar met Ilsa."]


def test_gold_labels_show_what_was_wrong_and_missed(view):
    document = linked()[0]
    for triple, correct in zip(document["relations"], (False, True), strict=True):
        triple["correct"] = correct
    missed = {"head": 1, "tail": None, "head_name": "Ilsa", "tail_name": "rain", "evidence": [0]}
    page = view([document | {"missed": [missed | {"relation": "saw", "name": "saw"}]}])
    assert texts(page, "td:last-child") == ["wrong", "correct", "missed"]
    assert texts(page, "#summary") == ["1 correct, 1 wrong, 1 missed: F1 50.0"]
    page.fill("#threshold", "0.5")
    page.select_option("#verdict", "missed")
    assert texts(page, "td:nth-child(2)") == ["based in", "saw"]


def test_users_text_stays_text(view):
    page = view(hostile())
    page.select_option("#document", "all")
    assert texts(page, "td:first-child") == NAMES
    for row, name in zip(page.locator("tbody tr").all(), NAMES, strict=True):
        row.click()
        assert texts(page, "mark") == [name, "Kelvar"]
    assert page.evaluate("window.hacked") is None and page.locator("img").count() == 0


def test_200_entities_stay_apart_readable_and_reachable(view):
    names = [f"Firm{n:03}" for n in range(200)]
    triples = [(n, n // step, "r", "owns", 0.5, [0]) for n in range(1, 200) for step in (2, 9)]
    page = view([result(" and ".join(names), names, triples)])
    boxes = """shapes => shapes.filter(s => getComputedStyle(s).visibility == "visible")
        .map(s => s.getBoundingClientRect())"""
    dots = page.locator("#nodes circle").evaluate_all(boxes)
    pane = page.locator("#graph").bounding_box()
    assert len({(d["x"] // 6, d["y"] // 6) for d in dots}) == 200
    assert all(
        0 < d[a] - pane[a] < pane[b] for d in dots for a, b in [("x", "width"), ("y", "height")]
    )
    labels = len(page.locator("#nodes text").evaluate_all(boxes))
    page.locator("#graph").hover()
    page.mouse.wheel(0, -700)
    page.locator("#nodes g:not(.crowded)").nth(labels + 10).wait_for(state="attached")
    assert labels > 50
    page.click("#more")
    assert page.locator("tbody tr").count() == 398
    page.locator("mark", has_text="Firm199").click()
    assert sorted(texts(page, "#nodes text")) == ["Firm022", "Firm099", "Firm199"]
