"""The editor, on the page of `review`, in Chromium."""

import re

import pytest

from mtrain_markup.cli.main import main
from tests.server.browser.samples import RIGHT, SCRIPT, UNITS
from tests.workflows.review.support import xliff

expect = pytest.importorskip("playwright.sync_api").expect


@pytest.fixture(scope="module")
def tab(visit, review):
    with visit(f"{review.url}#{review.token}") as opened:
        yield opened


@pytest.fixture
def page(tab, review):
    """On a narrow screen, with the file as it first was, and the first unit's doubtful tag picked."""
    review.file.write_text(xliff(*UNITS), "utf-8")
    tab.evaluate("sessionStorage.clear()")
    tab.reload()
    expect(tab.locator("#progress")).to_contain_text("when you accept it")
    tab.locator("tr", has_text="LibreOffice").locator("th").click()
    expect(tab.locator(".field .picked")).to_have_text('<g id="1">')
    return tab


def press(page, keys):
    for key in keys.split():
        page.keyboard.press(key)


def accept(page, key="Enter"):
    page.keyboard.press(key)
    expect(page.locator(".status")).to_contain_text("Accepted")


def targets(review):
    return re.findall(r'<target state="translated">(.*?)</target>', review.file.read_text("utf-8"))


def point_at(page, word, edge):
    """The point on the screen at which a word of the field starts or ends."""
    script = """([word, edge]) => {
        const node = [...document.querySelector(".field").childNodes].find((each) => each.data?.includes(word));
        const range = new Range();
        range.setStart(node, node.data.indexOf(word));
        range.setEnd(node, node.data.indexOf(word) + word.length);
        const box = range.getBoundingClientRect();
        return [box[edge] + (edge === "left" ? 1 : -1), box.top + box.height / 2];
    }"""
    return page.evaluate(script, [word, edge])


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def test_a_tag_is_moved_and_saved_and_a_reload_loses_nothing(page, review):
    press(page, "ArrowRight")
    page.reload()
    expect(page.locator(".field")).to_have_text('Starten <g id="1">Sie</g> LibreOffice jetzt.')
    press(page, "ArrowRight")
    accept(page)
    expected = xliff((UNITS[0][0], RIGHT), *UNITS[1:]).replace("needs-review-translation", "translated", 1)
    assert review.file.read_text("utf-8") == expected
    page.reload()
    expect(page.locator("tr", has_text="LibreOffice")).to_contain_text("Accepted")
    expect(page.locator(".source", has_text="alert")).to_contain_text(SCRIPT)
    assert page.locator("img").count() == 0


def test_an_edit_from_outside_is_shown_and_not_overwritten(page, review):
    press(page, "ArrowRight ArrowRight")
    review.file.write_text(outside := xliff(*UNITS).replace("jetzt.", "sofort."), "utf-8")
    press(page, "Enter")
    expect(page.locator(".open .failure")).to_contain_text("sofort")
    assert review.file.read_text("utf-8") == outside
    page.get_by_role("button", name="Save mine instead").click()
    expect(page.locator(".status")).to_contain_text("Accepted")
    assert targets(review) == [RIGHT]


def test_typing_breaks_no_chip_and_each_edit_is_checked(page, review):
    page.locator("tr", has_text="speichern").locator("th").click()
    press(page, "Control+a Backspace Backspace Delete")
    page.keyboard.type(" <b & c")
    press(page, "Home")
    page.keyboard.type("A ")
    expect(page.locator(".field")).to_have_text("A %s <b & c")
    press(page, "Tab Delete")
    expect(page.locator(".open .findings")).to_contain_text("%s is missing")
    press(page, "Enter")
    expect(page.locator(".open .failure")).to_contain_text("not saved")
    press(page, "Control+z ArrowLeft")
    accept(page)
    assert targets(review) == ["%s A &lt;b &amp; c"]


def test_a_wrong_placeholder_is_replaced_with_one_key(page, review):
    review.file.write_text(xliff(("Save {name} now.", "Jetzt {Name} speichern.")), "utf-8")
    page.reload()
    page.locator("tr", has_text="{Name}").locator("th").click()
    press(page, "Control+,")
    accept(page)
    assert targets(review) == ["Jetzt {name} speichern."]


def test_the_next_best_place_is_one_key_away_and_undo_restores_the_file(page, review):
    press(page, "ArrowDown")
    accept(page)
    assert targets(review) == [RIGHT]
    press(page, "Control+z")
    expect(page.locator(".status")).to_contain_text("as it was")
    assert review.file.read_text("utf-8") == xliff(*UNITS)


def test_a_tag_is_dragged_or_put_around_selected_words(page):
    field, box = page.locator(".field"), page.locator(".field .chip").last.bounding_box()
    drag(page, (box["x"] + 4, box["y"] + 4), point_at(page, "Sie", "right"))
    expect(field).to_have_text('<g id="1">Starten Sie</g> LibreOffice jetzt.')
    page.locator(".field .chip").first.click()
    drag(page, point_at(page, "LibreOffice", "left"), point_at(page, "LibreOffice", "right"))
    expect(field).to_have_text(RIGHT)
    press(page, "Control+Home Shift+Control+ArrowRight Tab")
    expect(field).to_have_text(UNITS[0][1])


def test_right_to_left_and_an_input_method(page, review):
    page.locator("tr", has_text="Close").locator("th").click()
    press(page, "Control+Home Tab ArrowLeft End")
    session = page.context.new_cdp_session(page)
    for text in ("n", "に", "にほ"):
        session.send("Input.imeSetComposition", {"text": text, "selectionStart": len(text), "selectionEnd": len(text)})
    session.send("Input.insertText", {"text": "日本"})
    accept(page)
    assert targets(review) == ['סגור את <g id="1">החלון</g>日本']


def test_the_written_page_finds_words_across_tags_and_edits_nothing(visit, tmp_path):
    (tmp_path / "en.md").write_text("Open **the** [file](a).\n\nGo.\n")
    (tmp_path / "de.md").write_text("Öffne **die** [Datei](a).\n\nLos.\n", "utf-8")
    assert main(["check", str(tmp_path / "en.md"), str(tmp_path / "de.md"), "--html", str(tmp_path / "a.html")]) == 0
    with visit((tmp_path / "a.html").as_uri()) as page:
        press(page, "/")
        page.keyboard.type("öffne die datei")
        expect(page.locator("tbody tr")).to_have_count(1)
        expect(page.locator(".target .chip")).to_have_text(["**", "**", "[", "](a)"])
        page.locator(".target").click()
        assert page.locator("[contenteditable]").count() == 0
