"""Fills the template, and inlines the style and the script."""

import base64
import hashlib
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from confusekit import figures
from confusekit.confusions.concern import FREQUENT, is_settled, level
from confusekit.report import finding_words, observations, verdict
from confusekit.report.html.layout import Layout, cell_label
from confusekit.report.places import instructions
from confusekit.report.terminal import printable
from confusekit.results import Report


def render_html(report: Report) -> str:
    """A page that loads nothing, and runs no script or style but its own."""
    environment = Environment(
        loader=PackageLoader(__package__, "assets"),
        autoescape=True,
        undefined=StrictUndefined,
        finalize=_visible,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters["figure"] = lambda value: "–" if value is None else f"{value:.2f}"
    environment.filters["level"] = level
    environment.globals.update(
        report=report,
        layout=Layout(report),
        figures=figures,
        observations=observations,
        verdict=verdict,
        words=finding_words,
        cell_label=cell_label,
        frequent=FREQUENT,
        instructions=instructions,
        is_settled=is_settled,
    )
    style, script = (
        (files(__package__) / "assets" / name).read_text("utf-8")
        for name in ("page.css", "page.js")
    )
    policy = (
        f"default-src 'none'; style-src {_digest(style)}; script-src {_digest(script)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    page = environment.get_template("page.html").render(
        style=Markup(style), script=Markup(script), policy=policy
    )
    # A file's name need not be UTF-8.
    return page.encode(errors="backslashreplace").decode()


def _visible(value: object) -> object:
    """Control characters would hide or reorder the text around them."""
    return value if isinstance(value, Markup) else printable(str(value))


def _digest(source: str) -> str:
    return f"'sha256-{base64.b64encode(hashlib.sha256(source.encode()).digest()).decode()}'"
