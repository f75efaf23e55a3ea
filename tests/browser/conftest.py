import os

import pytest
from playwright.sync_api import sync_playwright

from tests.conftest import missing
from tests.live import find_chromium, launch_chromium


@pytest.fixture(scope="module")
def browser():
    if not find_chromium():
        missing("Chromium on PATH")
    # Playwright keeps an event loop in this thread, which Django takes for async code.
    os.environ["DJANGO_ALLOW_ASYNC_UNSAFE"] = "1"
    with sync_playwright() as playwright, launch_chromium(playwright) as chromium:
        yield chromium


@pytest.fixture
def new_page(browser, site):
    """A page in a browser of its own. A script error or a breach of the security policy fails the test."""
    contexts, errors = [], []

    def new_page(**options):
        context = browser.new_context(**({"viewport": {"width": 1366, "height": 768}} | options))
        context.set_default_timeout(10_000)
        context.on("weberror", lambda error: errors.append(error.error))
        context.on("console", lambda line: "Content Security Policy" in line.text and errors.append(line.text))
        contexts.append(context)
        return context.new_page()

    yield new_page
    for context in contexts:
        context.close()
    assert errors == []
