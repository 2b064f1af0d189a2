"""The page, in Chromium."""

import json
import shutil

import pytest

from tests.server.support import KEY, SOURCE, TARGET, XLIFF

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="needs Chromium")
playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)


@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture
def page(browser, server):
    """On a narrow screen, with the key given. It may load nothing from elsewhere, and no script may fail."""
    page, addresses, errors = browser.new_page(viewport={"width": 320, "height": 640}), [], []
    page.on("request", lambda request: addresses.append(request.url))
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(server.url)
    page.get_by_label("This server needs a key").fill(KEY)
    page.keyboard.press("Enter")
    expect(page.locator("#source")).to_be_focused()
    yield page
    assert page.evaluate("document.documentElement.scrollWidth") <= 320
    assert errors == [] and all(address.startswith(server.url) for address in addresses)
    page.close()


def test_the_four_jobs_by_keyboard(page):
    keys, output = page.keyboard, page.get_by_label("The result as text")
    keys.press("Control+Enter")
    expect(page.get_by_role("alert")).to_have_text("Paste the source first.")
    keys.insert_text(SOURCE)
    keys.press("Control+Enter")
    expect(output).to_have_value(TARGET)
    expect(page.locator("#segments .chip.sure")).to_have_text(["<b>", "</b>"])

    def next_job(translation):
        page.locator("[name=job]:checked").focus()
        for key in ("ArrowRight", "Tab", "Tab", "Tab", "Control+a"):
            keys.press(key)
        keys.insert_text(translation)
        keys.press("Control+Enter")

    next_job("Please open the file.")
    expect(output).to_have_value("Please open the <b>file</b>.")
    next_job("Open the <b>file. <img src=x onerror=alert(1)>")
    expect(page.locator("#segments")).to_contain_text("</b> is missing")
    assert page.locator("img").count() == 0
    next_job("Open the <b>file.")
    expect(output).to_have_value(TARGET)
    page.locator("#target").fill("One\nTwo")
    keys.press("Control+Enter")
    expect(page.get_by_role("alert")).to_contain_text("Make them match line by line")


def test_a_dropped_file_is_translated_and_reviewed(page):
    drop = """(text) => {
        const dataTransfer = new DataTransfer();
        dataTransfer.items.add(new File([text], "job.xlf"));
        dataTransfer.items.add(new File([text.slice(0, -20)], "broken.xlf"));
        document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }"""
    page.evaluate(drop, XLIFF.decode())
    with page.expect_download() as download:
        page.get_by_role("link", name="Download job.en.xlf").click()
    assert b'Open the <g id="1">file</g>.' in download.value.path().read_bytes()
    with page.expect_popup() as review:
        page.get_by_role("link", name="Open the review page").click()
    expect(review.value.locator("#segments .chip.sure")).to_have_text(['<g id="1">', "</g>"])
    expect(page.locator(".failure")).to_contain_text("broken.xlf, line 1")


def test_the_openapi_page_tries_a_route(page):
    page.get_by_role("link", name="For programs").click()
    expect(page.get_by_role("heading", name="POST /api/translate")).to_be_visible()
    page.get_by_label("Key").fill(KEY)
    page.get_by_label("Body for /api/translate").fill(json.dumps({"texts": [SOURCE]}))
    page.get_by_role("button", name="Try it").nth(1).click()
    expect(page.locator("pre").nth(1)).to_contain_text(TARGET)
