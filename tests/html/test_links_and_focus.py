"""Links, history and focus, in which Chromium and Firefox differ."""

import shutil
import time
import warnings

import pytest

from confusekit.report.html import render_html

with warnings.catch_warnings(action="ignore", category=DeprecationWarning):
    from marionette_driver import By, keys
    from marionette_driver.marionette import Marionette


class Chromium:
    def __init__(self, page):
        self.open, self.click, self.back = page.goto, page.click, page.go_back
        self.press, self.value, self.reload = page.keyboard.press, page.evaluate, page.reload


class Firefox:
    def __init__(self, client):
        self.client = client
        self.open, self.back, self.reload = client.navigate, client.go_back, client.refresh

    def click(self, selector):
        self.client.find_element(By.CSS_SELECTOR, selector).click()

    def press(self, name):
        key = getattr(keys.Keys, name.upper().replace("ARROW", "ARROW_"))
        self.client.actions.sequence("key", "keyboard").key_down(key).key_up(key).perform()

    def value(self, expression):
        return self.client.execute_script(f"return {expression}")


@pytest.fixture(scope="module")
def firefox(tmp_path_factory):
    if not (program := shutil.which("firefox-esr") or shutil.which("firefox")):
        pytest.skip("needs firefox on the PATH")
    folder = tmp_path_factory.mktemp("firefox")
    client = Marionette(
        bin=program, headless=True, port=0, workspace=str(folder), gecko_log=str(folder)
    )
    client.start_session()
    yield Firefox(client)
    client.cleanup()


@pytest.fixture(params=["chromium", "firefox"])
def page(request, report, tmp_path):
    path = tmp_path / "links.html"
    path.write_text(render_html(report), "utf-8")
    if request.param == "firefox":
        driver = request.getfixturevalue("firefox")
    else:
        tab = request.getfixturevalue("browser").new_page(offline=True)
        request.addfinalizer(tab.close)
        driver = Chromium(tab)
    driver.address = path.as_uri()
    return driver


def becomes(page, expression, expected):
    for _ in range(100):
        if page.value(expression) == expected:
            return
        time.sleep(0.05)
    assert page.value(expression) == expected


FOCUSED_ROW = "document.activeElement.closest('.finding:has([open])')?.id"
FOCUSED_CELL = "document.activeElement.dataset.cell"


def test_the_address_follows_the_open_row(page):
    page.open(page.address)
    page.click("#finding-2 summary")
    becomes(page, "location.hash", "#finding-2")
    page.press("ArrowDown")
    page.press("Enter")
    becomes(page, "location.hash", "#finding-3")
    page.press("Enter")
    becomes(page, "location.hash", "#findings")
    page.click("#finding-1 .link")
    becomes(page, "location.hash", "#finding-1")
    becomes(page, FOCUSED_ROW, "finding-1")


def test_an_address_opens_its_row_even_if_it_is_not_counted(page, report):
    last = f"finding-{len(report.findings)}"
    page.open(f"{page.address}#{last}")
    becomes(page, FOCUSED_ROW, last)
    box = f"document.getElementById('{last}').getBoundingClientRect()"
    becomes(page, f"{box}.top >= -1 && {box}.top < innerHeight", True)


def test_focus_has_its_own_ring_and_returns_to_the_cell(page):
    chosen = "getComputedStyle(document.querySelector('[aria-selected=true]')).outlineStyle"
    page.open(page.address + "#interpretations")
    assert page.value(chosen) == "none"
    page.value("[...document.querySelectorAll('nav a')].at(-1).focus()")
    for _ in range(2):
        # Firefox also stops at the box that scrolls.
        if not page.value(FOCUSED_CELL):
            page.press("Tab")
    cell = page.value(FOCUSED_CELL)
    assert page.value(chosen) == "solid"
    target = page.value("document.querySelector('#cell a').hash")
    page.press("Tab")
    page.press("Enter")
    becomes(page, FOCUSED_ROW, target[1:])
    page.click(".finding:not([hidden], :has([open])) summary")
    assert page.value("location.hash") == "#" + page.value(FOCUSED_ROW) != target
    page.back()
    becomes(page, FOCUSED_CELL, cell)
    page.press("ArrowDown")
    assert page.value(FOCUSED_CELL) not in (None, cell)


def test_the_theme_outlasts_a_reload(page):
    page.open(page.address)
    page.click("#theme")
    theme = page.value("document.documentElement.dataset.theme")
    page.reload()
    assert page.value("document.documentElement.dataset.theme") == theme is not None
