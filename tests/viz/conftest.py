"""Real browsers: Chromium, and Firefox where it is installed."""

import shutil

import pytest
from playwright.sync_api import sync_playwright

PROGRAMS = {"chromium": ("chromium", "chromium-browser"), "firefox": ("firefox", "firefox-esr")}


@pytest.fixture(scope="module")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="module", params=PROGRAMS)
def browser(request, downloads):
    if (path := next(filter(None, map(shutil.which, PROGRAMS[request.param])), None)) is None:
        pytest.skip(f"{request.param} is not on the PATH")
    # Playwright turns each browser's background networking off.
    with sync_playwright() as playwright:
        options = {"executable_path": path, "downloads_path": downloads}
        if request.param == "chromium":
            browser = playwright.chromium.launch(args=["--disable-quic"], **options)
        else:
            # This needs the Playwright of constraints.txt: later ones ask more than Firefox can.
            browser = playwright.firefox.launch(channel="moz-firefox", **options)
        yield browser
        browser.close()


@pytest.fixture
def show(browser, tmp_path):
    """Open some HTML. The test fails if the page errs, or asks for anything beyond itself."""
    page, faults = browser.new_page(), []
    page.set_default_timeout(10_000)
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda message: faults.append(message.text))
    page.on(
        "request",
        lambda request: (
            request.url.startswith(("file:", "blob:", "data:")) or faults.append(request)
        ),
    )

    def show(html, width=1200):
        (tmp_path / "shown.html").write_text(html, encoding="utf-8")
        page.set_viewport_size({"width": width, "height": 700})
        page.goto((tmp_path / "shown.html").as_uri())
        return page

    yield show
    page.close()
    # Within another page, ours has no head of its own for its policy, and the browser says so.
    assert not [fault for fault in faults if "outside the document's <head>" not in str(fault)]
