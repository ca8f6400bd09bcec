"""The report in a browser."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from confusekit.library import analyze
from confusekit.report.html import render_html

VIEWS = ["findings", "interpretations", "words", "coherence", "summary"]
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
MARKUP = "</script></template><img src=x onerror=alert(1)>\"'><!--"


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    path = tmp_path_factory.mktemp("grammar") / "home.yaml"
    path.write_text(GRAMMAR, "utf-8")
    return analyze(path, top=300)


def ranks(page):
    shown = page.locator(".finding:not([hidden])")
    return shown.evaluate_all("rows => rows.map(row => +row.dataset.rank)")


def ranks_where(report, test):
    found = [rank for rank, finding in enumerate(report.findings, 1) if test(finding)]
    assert 0 < len(found) < len(report.findings)
    return found


def test_a_finding_shows_its_words_phones_places_and_family(show, report):
    [rank] = ranks_where(report, lambda f: f.spans == ("fifteen", "fifty"))
    row = show(report).locator(f"#finding-{rank}")
    expect(row.locator(".risk")).to_have_text(report.findings[rank - 1].risk)
    expect(row.locator(".sentence")).to_have_text(
        ["timer for fifteen minutes", "timer for fifty minutes"]
    )
    expect(row.locator("mark")).to_have_text(["fifteen", "fifty"])
    expect(row.locator(".example code")).to_have_text(["minutes=15", "minutes=50"])
    expect(row.locator(".places bdi")).to_have_text(["home.yaml:6"] * 2)
    expect(row.locator(".phones .differs").last).to_have_text("n–")
    expect(row.get_by_text("sixteen / sixty")).to_be_hidden()
    row.locator("summary").click()
    expect(row.get_by_text("sixteen / sixty")).to_be_visible()


def test_search_and_filters(show, report):
    page = show(report)
    page.fill("#search", "KUCHE")
    assert ranks(page) == ranks_where(report, lambda f: "Küche" in (f.a.text, f.b.text))
    page.fill("#search", "no such words")
    expect(page.locator("#shown")).to_have_text(f"0 of {len(report.findings)}")
    page.click("#clear")
    page.select_option("#kind", "homophones")
    assert ranks(page) == ranks_where(report, lambda f: f.kind == "homophones")
    page.select_option("#kind", "")
    page.select_option("#intent", label="timer")
    assert ranks(page) == ranks_where(report, lambda f: "timer" in f.intents)
    page.uncheck("[value=low]")
    assert ranks(page) == ranks_where(report, lambda f: "timer" in f.intents and f.risk != "low")


def test_sorting(show, report):
    page = show(report)
    keys = {
        "family": lambda f: -len(f.family),
        "intents": lambda f: -len(f.intents),
        "place": lambda f: (f.a.line, f.a.column),
        "rank": lambda f: 0,
    }
    for order, key in keys.items():
        page.select_option("#order", order)
        values = dict(enumerate(map(key, report.findings), 1))
        assert ranks(page) == sorted(values, key=values.get)


def test_findings_by_keyboard(show, report):
    page = show(report, "#words")
    page.keyboard.type("/fifteen")
    expect(page.locator("#search")).to_have_value("fifteen")
    for key in ("ArrowDown", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".finding[open]")).to_have_id(f"finding-{ranks(page)[1]}")


def test_a_cell_opens_its_closest_pairs_and_leads_to_its_finding(show, report):
    page = show(report)
    page.fill("#search", "timer")
    page.click("nav >> text=Heat map")
    names = [meaning.intent for meaning in report.heat_map.interpretations]
    row = page.locator("#heat-map tr").nth(names.index("write") + 1)
    row.locator("td").nth(names.index("correct")).click()
    assert sorted(page.locator("#cell .sentence").all_inner_texts()) == ["right it", "write it"]
    expect(row.locator("td").nth(names.index("letter_m"))).to_have_class("apart")
    page.click("#cell a")
    expect(page.locator(".finding[open] .spans")).to_have_text("right / write")
    expect(page.locator(".finding[open] summary")).to_be_focused()
    page.go_back()
    expect(page.locator("#heat-map")).to_be_visible()


def test_the_heat_map_by_keyboard(show, write):
    page = show(analyze(write("words.txt", "pick\npit\ngold\nhold\n")), "#interpretations")
    page.locator("nav a").last.focus()
    # Up stops at the edge, and down steps over the diagonal.
    steps = {"Tab": "0-1", "ArrowUp": "0-1", "ArrowDown": "1-2", "ArrowRight": "2-3"}
    for key, cell in steps.items():
        page.keyboard.press(key)
        expect(page.locator("td:focus[aria-selected=true]")).to_have_attribute(
            "data-cell", f"cell-{cell}"
        )
    names = page.locator("#heat-map th bdi").all_inner_texts()
    expect(page.locator("#cell .sentence")).to_have_text(names[2:])


def test_the_other_views_show_the_report(show, report):
    page = show(replace(report, clusters=(("el", "em", "en"),)))
    outer, inner = report.coherence.outer_grammar, report.coherence.inner_grammar
    figures = page.locator(".coherence dd").all_inner_texts()
    assert figures[:2] + figures[4:6] == [
        f"{value:.2f}" for value in (outer.mean, outer.min, inner.mean, inner.max)
    ]
    shown = {
        "Words": {"#closest-words": "right / write", "#clusters": "el em en"},
        "Coherence": {"#least-coherent": "switch on the lamp"},
        "Summary": {"#opaque-slots": "contact", "#guessed-words": "küche", "#summary": "CMUdict"},
    }
    for view, parts in shown.items():
        page.click(f"nav >> text={view}")
        expect(page.locator(".view:visible")).to_have_count(1)
        for part, text in parts.items():
            expect(page.locator(part)).to_be_visible()
            expect(page.locator(part)).to_contain_text(text)


def test_markup_in_phrases_intents_and_file_names_stays_text(show, write, run):
    quoted = MARKUP.replace("'", "''")
    name = f"a{MARKUP}.yaml"
    write(
        name,
        f"slots:\n  thing: {{'{quoted}': [gold], other: [hold]}}\n"
        f"intents:\n  '{quoted}': ['pick {{thing}}', 'take {{thing}}']\n  b: [pit gold]\n",
    )
    write("phrases.txt", "pick </script><b>it</b>\npit </script><b>it</b>\n")
    write("signs.dict", "< L EH1 S\n> M AO1 R\n")
    pages = [
        show(run("analyze", path, "--lexicon", "signs.dict", "--format", "html").stdout)
        for path in (name, "phrases.txt")
    ]
    for page in pages:
        assert page.locator("script").count() == 1
        assert page.locator("img, [onerror], .sentence b").count() == 0
        expect(page.locator("#shown")).to_contain_text(" of ")
    grammar, phrases = pages
    assert grammar.title() == name.rpartition("/")[2] + " · confusekit"
    expect(grammar.locator("#files code")).to_have_text(name)
    assert MARKUP in grammar.locator("#intent option").all_text_contents()
    expect(grammar.locator("#cell")).to_contain_text(f"{MARKUP} with thing=")
    expect(phrases.locator(".finding .sentence").first).to_have_text("pick </script><b>it</b>")


def test_the_policy_stops_any_other_script(show, report):
    page = show(render_html(report).replace("<main>", "<main><script>window.ran = 1</script>"))
    assert page.evaluate("window.ran") is None
    assert "Content Security Policy" in show.trouble.pop()


def test_a_grammar_without_pairs(show, write):
    page = show(analyze(write("one.txt", "hello\n")))
    expect(page.locator(".coherence dd")).to_have_text(["–"] * 8)
    for view in VIEWS:
        page.click(f"nav a[href='#{view}']")
        expect(page.locator(f"#{view} .empty").first).to_be_visible()


def test_without_scripts_every_view_is_there(show, report):
    page = show(report, java_script_enabled=False)
    assert all(page.is_visible(f"#{view}") for view in VIEWS)


def luminance(locator, part):
    colour = locator.evaluate(f"element => getComputedStyle(element).{part}")
    channels = (int(value) / 255 for value in re.findall(r"\d+", colour))
    linear = (c / 12.92 if c <= 0.04045 else ((c + 0.055) / 1.055) ** 2.4 for c in channels)
    return sum(w * c for w, c in zip((0.2126, 0.7152, 0.0722), linear, strict=True)) + 0.05


@pytest.mark.parametrize("scheme", ["light", "dark"])
def test_risks_differ_in_lightness_and_text_has_contrast(show, report, scheme):
    page = show(report, "#interpretations", color_scheme=scheme)
    card = page.locator("section.card").first
    ground = luminance(card, "backgroundColor")
    assert (ground > 0.5) == (scheme == "light")

    def contrast(selector, part):
        ratio = luminance(page.locator(selector).first, part) / ground
        return max(ratio, 1 / ratio)

    high, medium, low = (
        contrast(f".swatch.{name}", "backgroundColor") for name in ("high", "medium", "near")
    )
    assert high > 1.5 * medium
    assert medium > 1.25 * low
    assert all(contrast(text, "color") > 4.5 for text in (".risk.high", ".risk.medium", ".muted"))
    page.click("#theme")
    assert (luminance(card, "backgroundColor") > 0.5) == (scheme == "dark")


def test_home_assistant_is_under_5_mb_and_fits_a_phone(show, data, repository):
    report = analyze(
        data / "grammars" / "home_assistant_intents",
        language="en",
        slots=repository / "grammars" / "home-slots.yaml",
        top=300,
    )
    html = render_html(report)
    assert len(html.encode()) < 5_000_000
    page = show(html, "#finding-1", viewport={"width": 360, "height": 740})
    assert len(ranks(page)) == 300
    for view in VIEWS:
        page.click(f"nav a[href='#{view}']")
        expect(page.locator(f"#{view}")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
