import pytest
from playwright.sync_api import expect

from support.browsing import chromium, watched

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def tab(browser):
    """In a profile of its own."""
    with browser.new_context() as profile, watched(profile) as page:
        yield page
