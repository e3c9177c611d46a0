"""The page, in the system's Chromium."""

import math
import re
import shutil

import pytest
from playwright.sync_api import sync_playwright

from erica_plugins.export.html import HtmlView
from erica_plugins.formats.document_json import from_json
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
    context = browser.new_context(offline=True, has_touch=True)
    page, requests, errors = context.new_page(), [], []
    page.set_default_timeout(20_000)
    page.on("request", lambda request: requests.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))

    def open_page(results):
        page.goto(written("html", results).as_uri())
        return page

    yield open_page
    context.close()
    assert len(set(requests)) <= 1 and errors == []


def texts(page, selector):
    return page.locator(selector).all_text_contents()


def boxes(page, selector):
    return page.locator(selector).evaluate_all(
        """shapes => shapes.filter(s => getComputedStyle(s).visibility == "visible")
        .map(s => s.getBoundingClientRect())"""
    )


def dot(page, name):
    box = page.locator("#nodes g", has_text=name).locator("circle").bounding_box()
    return round(box["x"] + box["width"] / 2), round(box["y"] + box["height"] / 2)


def click_edge(page, head, tail):
    page.mouse.click(*((a + b) / 2 for a, b in zip(dot(page, head), dot(page, tail), strict=True)))


def is_in_sight(page, selector, pane):
    inner, outer = boxes(page, selector)[0], boxes(page, pane)[0]
    return all(inner[side] >= outer[side] - 1 for side in ("top", "left")) and all(
        inner[side] <= outer[side] + 1 for side in ("bottom", "right")
    )


def firms():
    names = [f"Firm{n:03}" for n in range(200)]
    triples = [(n, n // step, "r", "owns", 0.5, [0]) for n in range(1, 200) for step in (2, 9)]
    return result(" and ".join(names), names, triples)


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
    page = view([firms()])
    dots = boxes(page, "#nodes circle")
    pane = page.locator("#graph").bounding_box()
    assert len({(d["x"] // 6, d["y"] // 6) for d in dots}) == 200
    assert all(
        0 < d[a] - pane[a] < pane[b] for d in dots for a, b in [("x", "width"), ("y", "height")]
    )
    labels = len(boxes(page, "#nodes text"))
    page.locator("#graph").hover()
    page.mouse.wheel(0, -700)
    page.locator("#nodes g:not(.crowded)").nth(labels + 10).wait_for(state="attached")
    assert labels > 50
    page.click("#more")
    assert page.locator("tbody tr").count() == 398
    page.locator("mark", has_text="Firm199").click()
    assert sorted(texts(page, "#nodes text")) == ["Firm022", "Firm099", "Firm199"]


def test_the_keyboard_moves_chooses_and_leaves(view):
    page = view(linked())
    page.locator("tbody tr").first.focus()
    for key in ("Tab", "ArrowUp", "ArrowDown", " "):
        page.keyboard.press(key)
    assert texts(page, "tr.chosen td:nth-child(2)") == ["based in"]
    page.keyboard.press("Tab")
    assert texts(page, "#proof :focus") == ["Kelvar"]
    page.keyboard.press("Enter")
    assert texts(page, "#only") == ["Only Kelvar ✕"]
    page.keyboard.press("Escape")
    assert page.locator("#only").is_hidden()


def test_back_brings_the_controls_and_what_they_chose(view):
    page = view(linked())
    page.select_option("#document", "all")
    page.fill("#threshold", "0.5")
    page.fill("#search", "ilsa")
    page.select_option("#relation", "met")
    page.goto("about:blank")
    page.go_back()
    values = [page.input_value(f"#{id_}") for id_ in ("document", "search", "relation")]
    assert values == ["all", "ilsa", "met"]
    assert texts(page, "#threshold-value, #summary") == ["0.50", "1 of 3 triples"]


def test_the_filter_knows_every_name_without_its_accents(view):
    names = ["Zoë Bjørk", "Gdańsk", "Oslo"]
    triples = [(0, 1, "P19", "born in", 0.9, [0]), (2, 1, "P190", "twin of", 0.8, [0])]
    document = result("Zoë Bjørk of Gdańsk, or Danzig, left Oslo.", names, triples)
    document["entities"][1]["mentions"].append({"start": 24, "end": 30, "text": "Danzig"})
    page = view([document])
    for search, count in [("ZOE bjork", "1 of 2"), ("danzig", "2"), ("gdansk twin", "1 of 2")]:
        page.fill("#search", search)
        assert texts(page, "#summary") == [f"{count} triples"]
    page.select_option("#relation", "born in")
    assert texts(page, "#summary, #empty") == [
        "0 of 2 triples",
        "No triple matches the filter “gdansk twin” and the relation “born in”.",
    ]


def test_under_all_documents_rows_name_theirs_and_an_entity_spans_them(view):
    page = view(linked())
    page.select_option("#document", "all")
    page.locator("mark", has_text="Ilsa").click()
    assert texts(page, "td.document") == ["a.txt", "b"]
    assert texts(page, "td:nth-child(2)") == ["founded by", "met"]


def merged():
    text = "Ilsa founded Kelvar. " + "It rained. " * 400 + "She built it up in Oslo."
    triples = [(0, 1, "P112", "founded by", 0.6, [0, 401]), (0, 2, "P17", "country", 0.5, [401])]
    ids = ["kelvar", "ilsa", "oslo"]
    first = result(text, ["Kelvar", "Ilsa", "Oslo"], triples, ids, id="a.pdf")
    for index, sentence in enumerate(first["sentences"]):
        sentence["page"] = 1 + index // 200
    triple = 0, 1, "P112", "founded by", 0.9, [0]
    second = result("Kelvar is Ilsa's.", ["Kelvar", "Ilsa"], [triple], ids, id="b.txt")
    first["relations"][1]["implied"] = True
    for document in (first, second):
        document["merged"] = True
        for relation in document["relations"]:
            relation["fact"] = relation["relation"]
    return [first, second]


def test_a_merged_fact_is_one_row_with_all_its_evidence(view):
    page = view(merged())
    assert texts(page, "tr:first-child td")[:5] == [
        *("Kelvar", "founded by", "Ilsa", "a.pdf, b.txt", "0.90")
    ]
    assert page.locator("#nodes g").count() == 3 and page.locator("#edges .implied").count() == 1
    page.get_by_role("cell", name="founded by").click()
    assert texts(page, "#proof h3, .quote") == [
        *("b.txt · score 0.90", "Kelvar is Ilsa's."),
        *("a.pdf · p. 1, 3 · score 0.60", "Ilsa founded Kelvar.", "She built it up in Oslo."),
    ]
    page.locator(".quote").last.click()
    assert is_in_sight(page, ".evidence >> nth=1", "#reading")
    page.locator(".quote").first.click()
    assert texts(page, "#title, .evidence") == ["b.txt", "Kelvar is Ilsa's."]


def test_a_drag_moves_and_chooses_nothing(view):
    page = view(linked())
    x, y = dot(page, "Oslo")
    page.mouse.move(x, y)
    page.mouse.down()
    page.mouse.move(x + 30, y + 10, steps=3)
    page.mouse.up()
    assert dot(page, "Oslo") == (x + 30, y + 10) and texts(page, "#summary") == ["2 triples"]
    page.mouse.click(x + 30, y + 10)
    assert texts(page, "#summary") == ["1 of 2 triples"]


def test_two_fingers_zoom(view):
    page = view(linked())
    before = math.dist(dot(page, "Ilsa"), dot(page, "Oslo"))
    pane, touch = page.locator("#graph").bounding_box(), page.context.new_cdp_session(page)
    for kind, reach in [("touchStart", 40), ("touchMove", 60), ("touchMove", 80), ("touchEnd", 0)]:
        fingers = [{"x": pane["x"] + 200 + side * reach, "y": pane["y"] + 90} for side in (-1, 1)]
        touch.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers * bool(reach)})
    assert math.dist(dot(page, "Ilsa"), dot(page, "Oslo")) == pytest.approx(2 * before, rel=0.05)


def test_zoom_and_scroll_outlast_the_controls(view):
    page = view([firms(), linked()[1]])
    page.click("#zoom-in")
    page.evaluate("listing.scrollTop = 900; reading.scrollTop = 60")

    def place():
        return dot(page, "Firm007"), page.evaluate("[listing.scrollTop, reading.scrollTop]")

    before = place()
    page.fill("#threshold", "0.3")
    page.fill("#search", "Firm007")
    page.fill("#search", "")
    page.select_option("#document", "1")
    page.select_option("#document", "0")
    assert place() == before and before[1] == [900, 60]


def test_no_dot_covers_a_label(view):
    page = view([firms()])
    labels, dots = boxes(page, "#graph text"), boxes(page, "#nodes circle")

    def overlap(a, b):
        sides = ("left", "right"), ("top", "bottom")
        return all(min(a[high], b[high]) - max(a[low], b[low]) > 1 for low, high in sides)

    assert labels and not any(overlap(label, dot) for label in labels for dot in dots)


def test_the_graph_and_the_table_follow_each_other(view):
    document = firms()
    document["relations"][-1]["score"] = 0.1
    page = view([document])
    page.locator("#edges g", has_text="Firm199 owns Firm022").dispatch_event("click")
    assert texts(page, "tr.chosen td")[:3] == ["Firm199", "owns", "Firm022"]
    assert is_in_sight(page, "tr.chosen", "#listing")
    for _ in range(6):
        page.click("#zoom-in")
    assert not is_in_sight(page, "#edges .chosen line", "#graph")
    page.locator("tbody tr").nth(-2).click()
    assert is_in_sight(page, "#edges .chosen line", "#graph")


def test_an_edge_with_a_right_and_a_wrong_triple_shows_both(view):
    triples = [(0, 1, "a", "founded", 0.9, [0]), (0, 1, "b", "sold", 0.8, [0])]
    document = result("Ilsa founded Kelvar.", ["Ilsa", "Kelvar"], triples) | {"missed": []}
    for triple, correct in zip(document["relations"], (True, False), strict=True):
        triple["correct"] = correct
    page = view([document])
    strokes = "lines => lines.map(line => getComputedStyle(line).stroke)"
    drawn = page.locator("#edges line:not(.target)").evaluate_all(strokes)
    assert drawn == page.locator("#legend .mixed line").evaluate_all(strokes)
    assert drawn == ["rgb(22, 163, 74)", "rgb(220, 38, 38)"]
    assert texts(page, "#legend span") == ["correct", "wrong", "missed", "partly correct"]
    for name in ("founded", "sold"):
        click_edge(page, "Ilsa", "Kelvar")
        assert texts(page, "tr.chosen td:nth-child(2)") == [name]


def test_a_narrow_window_shows_the_score(view):
    name = "Donaudampfschifffahrtsgesellschaft"
    triple = 0, 1, "r", "located in the administrative territorial entity", 0.5, [0]
    page = view([result(f"{name} in Oslo", [name, "Oslo"], [triple], id=name * 3)] * 2)
    page.set_viewport_size({"width": 340, "height": 640})
    page.select_option("#document", "all")
    assert is_in_sight(page, "td:text('0.50')", "#listing")
    assert page.evaluate("document.documentElement.scrollWidth") == 340


def test_an_empty_result_and_the_floor_are_explained(view):
    page = view([result("Ilsa slept.", ["Ilsa"], []), result("Rain.", [], []), linked()[0]])
    assert "lower --threshold" in page.inner_text("#empty")
    assert "no score below 0.40" in page.inner_text("#floor")
    page.select_option("#document", "1")
    assert "no entities" in page.inner_text("#empty")


def test_notebook_cells_keep_to_themselves(view):
    page = view([])
    assert "no documents" in page.inner_text("#empty")
    page.goto("about:blank")
    unscored = linked()[0]
    del unscored["relations"][0]["score"]
    records = [unscored, hostile()[1], {"text": "Nothing is known."}]
    page.set_content("".join(from_json(record)._repr_html_() for record in records))
    cells = [page.frame_locator(f"iframe >> nth={index}") for index in range(3)]
    assert [cell.locator("#text").text_content() for cell in cells] == [r["text"] for r in records]
    assert texts(cells[0], "td:nth-child(n + 4)") == ["0.40", "", "", ""]
    assert page.evaluate("[window.hacked, document.styleSheets.length]") == [None, 0]


def test_the_page_is_told_from_a_users(written):
    assert re.match(HtmlView.signature, written("html", linked()).read_text(), re.DOTALL)
    assert not re.match(HtmlView.signature, "<!doctype html><title>Knowledge graph</title>")
