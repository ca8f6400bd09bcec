"""Remakes report.png. Needs playwright and `chromium`; the font is Inter where installed."""

import contextlib
import shutil
from pathlib import Path

from playwright.sync_api import sync_playwright

from confusekit.library import analyze
from confusekit.report.html import render_html

IMAGES = Path(__file__).resolve().parent


def main() -> None:
    with contextlib.chdir(IMAGES.parent.parent):
        report = analyze("grammars/smart-home.yaml", top=300)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": 1280, "height": 790}, device_scale_factor=1.25)
        page.set_content(render_html(report))
        page.screenshot(path=IMAGES / "report.png")


if __name__ == "__main__":
    main()
