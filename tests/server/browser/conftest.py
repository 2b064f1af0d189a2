import shutil
from contextlib import contextmanager

import pytest

from tests.server.browser.samples import UNITS
from tests.server.support import reviewing
from tests.workflows.review.support import xliff

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser") or shutil.which("google-chrome")


@pytest.fixture(scope="package")
def chromium():
    playwright = pytest.importorskip("playwright.sync_api")
    if not CHROMIUM:
        pytest.skip("needs Chromium")
    playwright.expect.set_options(timeout=60_000)
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=["--disable-gpu"])


@pytest.fixture(scope="package")
def visit(chromium):
    """A page may load nothing from elsewhere, fail in no script, open no dialog, and not be wider than its screen."""

    @contextmanager
    def visiting(address):
        page = chromium.new_page(viewport={"width": 320, "height": 640})
        addresses, faults = [], []
        page.set_default_timeout(60_000)
        page.on("request", lambda request: addresses.append(request.url))
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: faults.append(dialog.message) or dialog.dismiss())
        page.goto(address)
        yield page
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
        assert faults == [] and all(each.startswith((address.partition("#")[0], "data:")) for each in addresses)
        page.close()

    return visiting


@pytest.fixture(scope="package")
def review(tmp_path_factory):
    """The server of `review`, with its `file`."""
    folder = tmp_path_factory.mktemp("review")
    (folder / "job.xlf").write_text(xliff(*UNITS), "utf-8")
    with reviewing(folder, folder / "job.xlf") as started:
        started.file = folder / "job.xlf"
        yield started
