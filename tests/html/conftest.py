import shutil

import pytest
from playwright.sync_api import sync_playwright

from confusekit.library import analyze
from confusekit.report.html import render_html

GRAMMAR = """\
slots:
  minutes: {range: [13, 60]}
intents:
  start: ["turn the light on", "switch on the lamp"]
  stop: ["turn the light off"]
  timer: ["timer for {minutes} minutes"]
  write: ["write it"]
  correct: ["right it"]
  cook: ["Küche"]
  call: ["call {contact}"]
  confirm: [yes]
  deny: [no]
  letter_m: [em]
  letter_n: [en]
  letter_l: [el]
states:
  main: [start, stop, timer, write, correct, cook, call]
  sure: [confirm, deny, letter_m, letter_n, letter_l]
"""


@pytest.fixture(scope="session")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("grammar") / "home.yaml"
    path.write_text(GRAMMAR, "utf-8")
    return analyze(path, top=300)


@pytest.fixture(scope="module")
def browser():
    if not (chromium := shutil.which("chromium")):
        pytest.skip("needs chromium on the PATH")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium)


@pytest.fixture
def show(browser, tmp_path):
    """Open a report as a file. No page may request anything, or log an error."""
    pages, trouble = [], []
    path = tmp_path / "report.html"

    def open_page(report, address="", **settings):
        path.write_text(report if isinstance(report, str) else render_html(report), "utf-8")
        pages.append(page := browser.new_page(offline=True, **settings))
        page.on("request", lambda r: r.url.startswith(path.as_uri()) or trouble.append(r.url))
        page.on("console", lambda message: trouble.append(message.text))
        page.on("pageerror", lambda error: trouble.append(str(error)))
        page.goto(path.as_uri() + address)
        return page

    open_page.trouble = trouble
    yield open_page
    for page in pages:
        page.close()
    assert trouble == []
