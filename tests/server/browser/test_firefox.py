"""The editor in Firefox, on a narrow screen."""

import shutil

import pytest

from tests.server.browser.firefox import started
from tests.server.browser.samples import RIGHT, SCRIPT, UNITS
from tests.workflows.review.support import xliff

FIREFOX = shutil.which("firefox-esr") or shutil.which("firefox")
pytestmark = pytest.mark.skipif(not FIREFOX, reason="needs Firefox")


@pytest.fixture(scope="module")
def firefox(review, tmp_path_factory):
    with started(FIREFOX, tmp_path_factory.mktemp("profile")) as browser:
        browser.send("SetWindowRect", width=500, height=800)  # Its window is never narrower.
        browser.send("Navigate", url=f"{review.url}#{review.token}")
        yield browser


@pytest.fixture
def page(firefox, review):
    review.file.write_text(xliff(*UNITS), "utf-8")
    firefox.evaluate("sessionStorage.clear()")
    firefox.send("Refresh")
    firefox.wait_for("#progress", "when you accept it")
    firefox.wait_for(".field", "LibreOffice")
    yield firefox
    assert firefox.evaluate("innerWidth <= 500 && document.documentElement.scrollWidth <= innerWidth")


def test_a_tag_is_moved_and_saved_across_a_reload(page, review):
    page.press("ArrowRight")
    page.send("Refresh")
    page.wait_for(".field", '<g id="1">Sie</g>')
    page.press("ArrowRight", "Enter")
    page.wait_for(".status", "Accepted")
    assert f'<target state="translated">{RIGHT}</target>' in review.file.read_text("utf-8")
    assert SCRIPT in page.text("tbody") and page.evaluate("document.images.length") == 0


def test_typing_goes_around_chips_and_an_edit_from_outside_stays(page, review):
    page.press("Home", *"A ", "End", *"<b", "Backspace", "Tab", "Tab", "ArrowRight")
    assert page.text(".field") == 'A <g id="1">Starten Sie</g> LibreOffice jetzt.<'
    review.file.write_text(outside := xliff(*UNITS).replace("jetzt.", "sofort."), "utf-8")
    page.press("Enter")
    page.wait_for(".open .failure", "sofort")
    assert review.file.read_text("utf-8") == outside
