"""The page of `serve`, in Chromium."""

import json

import pytest

from tests.server.support import KEY, SOURCE, TARGET, XLIFF

expect = pytest.importorskip("playwright.sync_api").expect

DROP = """(files) => {
    const dataTransfer = new DataTransfer();
    for (const [name, bytes] of files) dataTransfer.items.add(new File([new Uint8Array(bytes)], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
}"""


@pytest.fixture(scope="module")
def tab(visit, server):
    with visit(server.url) as opened:
        yield opened


@pytest.fixture
def page(tab, server):
    """On a narrow screen, with the key given."""
    tab.evaluate("sessionStorage.clear()")
    tab.goto(server.url)
    tab.get_by_label("This server needs a key").fill(KEY)
    tab.keyboard.press("Enter")
    expect(tab.locator("#source")).to_be_focused()
    yield tab
    assert tab.evaluate("document.documentElement.scrollWidth") <= 320


def drop(page, files):
    page.evaluate(DROP, [[name, list(content)] for name, content in files.items()])
    return [page.locator("#uploads > li", has_text=name) for name in files]


def downloaded(page, item):
    with page.expect_download() as download:
        item.get_by_role("link").first.click()
    return download.value.path().read_text("utf-8")


def test_the_four_jobs_by_keyboard(page):
    keys, output = page.keyboard, page.get_by_label("The result as text")
    keys.press("Control+Enter")
    expect(page.get_by_role("alert")).to_have_text("Paste the source first.")
    keys.insert_text(SOURCE)
    keys.press("Control+Enter")
    expect(output).to_have_value(TARGET)
    expect(page.locator("#lines .chip.sure")).to_have_text(["<b>", "</b>"])

    def next_job(translation):
        page.locator("[name=job]:checked").focus()
        for key in ("ArrowRight", "Tab", "Tab", "Tab", "Control+a"):
            keys.press(key)
        keys.insert_text(translation)
        keys.press("Control+Enter")

    next_job("Please open the file.")
    expect(output).to_have_value("Please open the <b>file</b>.")
    next_job("Open the <b>file. <img src=x onerror=alert(1)>")
    expect(page.locator("#lines")).to_contain_text("</b> is missing")
    assert page.locator("img").count() == 0
    next_job("Open the <b>file.")
    expect(output).to_have_value(TARGET)
    page.locator("#target").fill("One\nTwo")
    keys.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Make them match line by line")


def test_a_pasted_result_is_corrected_and_goes_out_of_date(page):
    page.get_by_text("Check", exact=True).first.click()
    page.locator("#source").fill(f"{SOURCE}\n" * 201)
    page.locator("#target").fill("Open <b>the</b> file.\n" * 200)
    page.keyboard.press("Control+Enter")
    expect(page.locator("#lines .summary")).to_have_text("201 segments, 1 to look at")
    page.locator("#lines .target .chip").first.click()
    for key in ("ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#output")).to_have_value(f"{TARGET}\n" + "Open <b>the</b> file.\n" * 199)
    page.locator("#source").fill("Neu")
    expect(page.locator("#outdated")).to_be_visible()
    expect(page.locator("#copy")).to_be_disabled()


def test_dropped_files_outlast_the_network_and_a_reload_and_are_corrected(page, server):
    page.route("**/page/files/*", lambda route: route.abort(), times=2)
    job, other = drop(page, {"job.xlf": XLIFF, "other.txt": SOURCE.encode()})
    expect(other).to_contain_text("1 translated")
    page.reload()
    job.get_by_role("button", name="Review and correct").click()
    page.locator(".field .chip").first.click()
    for key in ("ArrowLeft", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#file-rows")).to_contain_text("✓ Accepted")
    assert '<target state="translated">Open <g id="1">the file</g>.' in downloaded(page, job)

    job.get_by_role("button", name="Delete now").dblclick()
    expect(page.get_by_role("button", name="Undo")).to_have_count(1)
    job.get_by_role("button", name="Undo").click()
    assert "the file" in downloaded(page, job) and TARGET in downloaded(page, other)

    link = other.get_by_role("link").first.get_attribute("href")
    server.delete(link.replace("download_file", "page/files"))
    other.get_by_role("link").first.click()
    expect(other).to_contain_text("Expired")
    page.goto(server.url + link)
    expect(page.get_by_role("heading")).to_have_text("This link has expired")
    page.go_back()
    expect(job).to_contain_text("1 translated")


def test_a_refused_file_gets_its_cause_and_a_step(page):
    bare, latin = drop(page, {"bare.xlf": XLIFF.replace(b"Sie", b"Sie & ich"), "latin.txt": SOURCE.encode("latin-1")})
    expect(bare).to_contain_text("bare.xlf, line 1")
    bare.get_by_role("button", name="&amp;").click()
    expect(bare).to_contain_text("1 translated")
    expect(latin.locator(".failure")).not_to_contain_text("--")
    latin.get_by_role("button", name="Try again").click()
    assert downloaded(page, latin).strip() == TARGET


def test_the_openapi_page_tries_a_route(page):
    page.get_by_role("link", name="For programs").click()
    body, reply = page.get_by_label("Body for /api/translate"), page.locator("pre").nth(1)
    example = json.loads(body.input_value())
    assert (example["source_language"], example["target_language"]) == ("de", "en")
    body.fill(json.dumps(example | {"texts": [SOURCE]}))
    for key, expected in ((f"{KEY}’", "The key holds"), (KEY, TARGET)):
        page.get_by_label("Key").fill(key)
        page.get_by_role("button", name="Try it").nth(1).click()
        expect(reply).to_contain_text(expected)
