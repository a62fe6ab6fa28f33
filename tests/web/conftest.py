import shutil

import pytest
from playwright.sync_api import expect

from support.browser import chromium, watched, workbench
from support.workbench_page import visit

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def tab(browser):
    """In a profile of its own."""
    with browser.new_context() as profile, watched(profile, "status of 403") as page:
        yield page


@pytest.fixture(scope="module")
def bench(tmp_path_factory):
    with workbench(tmp_path_factory.mktemp("campaign")) as running:
        yield running


@pytest.fixture
def page(tab, bench):
    """The workbench as it first opens, in an empty folder."""
    for each in bench.folder.iterdir():
        shutil.rmtree(each) if each.is_dir() else each.unlink()
    if not bench.server:
        bench.start()
    yield visit(tab, bench)
    assert all(url.startswith((bench.address, "blob:")) for url in tab.fetched)
