"""The report in a browser."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect

from confusekit.confusions.concern import counts
from confusekit.library import analyze
from confusekit.remedy import Remedy
from confusekit.report.html import render_html
from confusekit.report.html.layout import Layout

VIEWS = ["findings", "interpretations", "words", "coherence", "summary"]
MARKUP = "</script></template><img src=x onerror=alert(1)>\"'><!--"


def ranks(page):
    shown = page.locator(".finding:not([hidden])")
    return shown.evaluate_all("rows => rows.map(row => +row.dataset.rank)")


def numbered(report):
    return dict(enumerate(sorted(report.findings, key=lambda f: not counts(f)), 1))


def ranks_where(report, test):
    found = [rank for rank, finding in numbered(report).items() if test(finding)]
    assert 0 < len(found) < len(report.findings)
    return found


def overflowing(page, selector):
    """The visible matches that reach outside the window, or that something cuts off."""
    return page.locator(f"{selector} >> visible=true").evaluate_all(
        """parts => parts.filter(part => {
            const box = part.getBoundingClientRect();
            for (let outer = part; outer; outer = outer.parentElement)
                if (box.right > outer.getBoundingClientRect().right + 1) return true;
        }).map(part => part.textContent)"""
    )


def test_a_finding_says_what_happens_how_often_and_where(show, report):
    [rank] = ranks_where(
        report, lambda f: f.spans == ("write", "right") or f.spans == ("right", "write")
    )
    remedy = Remedy("reword", "Say <more>.", "right", "mend", None, (), 9.2, 0.31)
    fixed = {"rate": 1 / 12, "errors_per_1000": 9.2, "remedies": (remedy,)}
    finding = replace(numbered(report)[rank], **fixed)
    row = show(replace(report, findings=(finding,))).locator("#finding-1")
    expect(row.locator(".example")).to_have_text(
        f"“{finding.a.text}” sounds exactly like “{finding.b.text}”, "
        "and is heard as it about 1 time in 12"
    )
    expect(row.locator(".example mark")).to_have_text(list(finding.spans))
    expect(row.locator(".cost")).to_have_text("9 errors in 1,000")
    expect(row.locator(".remedy")).to_have_text("Fix Say <more>. Errors go from 9 to 0.3.")
    expect(row.locator(".places bdi")).to_have_text(
        [f"home.yaml:{finding.a.line}", f"home.yaml:{finding.b.line}", "state=main"]
    )


def test_phones_and_family_are_one_step_further_in(show, report):
    [rank] = ranks_where(report, lambda f: {"fifteen", "fifty"} in map(set, (f.spans, *f.family)))
    row = show(report).locator(f"#finding-{rank}")
    member = row.locator(".chips li", has_text="sixteen")
    for part in (member, row.locator(".phones")):
        expect(part).to_be_hidden()
    row.locator("summary").click()
    for part in (member, row.locator(".phones .differs").last):
        expect(part).to_be_visible()


def test_the_header_the_list_and_the_map_count_alike(show, report):
    page, counted = show(report), ranks_where(report, counts)
    assert ranks(page) == counted
    expect(page.locator("#risks")).to_contain_text(f"{len(counted)} findings")
    assert page.locator(".finding:not([hidden]) .risk.low").count() == 0
    cells = Layout(report).cells
    assert all(cell.findings for cell in cells if cell.level == "high")
    for row in range(len(report.heat_map.interpretations)):
        assert any(cell.level != "low" for cell in cells if row in (cell.heat.a, cell.heat.b))
    page.click("#far button")
    assert ranks(page) == list(numbered(report))


def test_unlike_commands_are_no_findings(show, write):
    page = show(analyze(write("list.txt", "yes\ncancel everything\nmicrophone\n")))
    expect(page.locator("#verdict h2")).to_have_text("No commands sound alike.")
    assert ranks(page) == []
    assert page.locator("#risks, #heat-map, #charts").count() == 0


def test_search_and_filters(show, report):
    page = show(report)
    expect(page.locator("#clear")).to_be_disabled()
    page.fill("#search", "no such words")
    expect(page.locator("#no-match")).to_be_visible()
    page.click("#clear")
    page.select_option("#kind", "homophones")
    assert ranks(page) == ranks_where(report, lambda f: f.kind == "homophones")
    page.select_option("#kind", "")
    page.select_option("#intent", label="timer")
    assert ranks(page) == ranks_where(report, lambda f: "timer" in f.intents and counts(f))
    page.check("[value=low]")
    assert ranks(page) == ranks_where(report, lambda f: "timer" in f.intents)
    page.fill("#search", "minutes")
    page.click("#clear")
    assert ranks(page) == ranks_where(report, counts)


def test_search_finds_other_spellings_and_only_what_shows(show, write):
    path = write("hidden/list.txt", "Hauptmenü\nHauptmenüs\ndreißig\nfleißig\nMeer\nmehr\n")
    page = show(analyze(path.resolve(), language="de"))
    found = {
        **dict.fromkeys(["Hauptmenue", "HAUPTMENU", "hauptmenü"], "hauptmenü"),
        **dict.fromkeys(["dreissig", "dreißig"], "ig"),
        "homophones": "mehr",
    }
    for typed, word in found.items():
        page.fill("#search", typed)
        expect(page.locator(".finding:visible .spans")).to_contain_text([word])
    for typed in ("hidden", "heard"):
        page.fill("#search", typed)
        assert ranks(page) == []


def test_a_chosen_intent_gets_its_own_example(show, write):
    intents = "".join(f"  {verb}: ['{verb} the {{room}}']\n" for verb in ("heat", "vacuum", "show"))
    page = show(analyze(write("g.yaml", "slots: {room: [hall, wall]}\nintents:\n" + intents)))
    for intent in ("heat", "vacuum", "show"):
        page.select_option("#intent", label=intent)
        shown = page.locator("#finding-1 summary .sentence:visible").all_inner_texts()
        assert sorted(shown) == [f"{intent} the hall", f"{intent} the wall"]


def test_sorting(show, report):
    page = show(report)
    page.check("[value=low]")
    keys = {
        "family": lambda f: -len(f.family),
        "intents": lambda f: -len(f.intents),
        "place": lambda f: (f.a.line, f.a.column),
        "rate": lambda f: -f.rate,
        "distance": lambda f: f.distance,
        "rank": lambda f: 0,
    }
    for order, key in keys.items():
        page.select_option("#order", order)
        values = {rank: key(finding) for rank, finding in numbered(report).items()}
        assert ranks(page) == sorted(values, key=values.get)


def test_the_charts_are_to_scale_and_lead_to_the_findings(show, report):
    page = show(report)
    errors = {
        "#by-cause": sorted(
            (f.errors_per_1000 for f in report.findings if counts(f)), reverse=True
        ),
        "#by-intent": [command.errors_per_1000 for command in report.forecast.commands],
    }
    for chart, values in errors.items():
        widths = page.locator(f"{chart} rect").evaluate_all("r => r.map(x => x.getBBox().width)")
        expected = [widths[0] * value / values[0] for value in values[:8]]
        assert widths == pytest.approx(expected, abs=1)
    page.click("#by-cause a >> nth=1")
    expect(page.locator(".finding:has([open])")).to_have_id("finding-2")
    page.click("#by-intent a >> text=timer")
    assert ranks(page) == ranks_where(report, lambda f: "timer" in f.intents and counts(f))


def test_measured_rates_stand_beside_the_forecast(show, write):
    log = write("log.csv", "said,heard,count\npick it,pit it,7\npick it,pick it,93\n")
    page = show(analyze(write("list.txt", "pick it\npit it\n"), log=log))
    expect(page.locator("#log")).to_contain_text("100 utterances")
    expect(page.locator(".measured")).to_contain_text(re.compile("Confirmed; 7 times.*forecast"))
    expect(page.locator("#by-cause .observed + .value")).to_have_text("70")


@pytest.mark.parametrize("width", [1280, 390])
def test_no_word_is_cut_off(show, write, width):
    start = "would you please be so very kind as to turn all the upstairs bedroom lights"
    path = write("g.yaml", f"intents:\n  a: [{start} on, lights on]\n  b: [{start} off]\n")
    page = show(analyze(path), viewport={"width": width, "height": 800})
    assert sorted(page.locator("#finding-1 .example mark").all_inner_texts()) == ["off", "on"]
    for view in VIEWS:
        page.click(f"nav a[href='#{view}']")
        expect(page.locator(f"#{view}")).to_be_visible()
        assert overflowing(page, "mark, .risk, .sentence, #heat-map bdi, .list td") == []


def test_the_map_keeps_its_row_labels_when_scrolled(show, report):
    page = show(report, "#interpretations", viewport={"width": 390, "height": 844})
    label, scroller = page.locator("th[scope=row]").first, page.locator(".map-and-cell .scroll")
    before = label.bounding_box()["x"]
    assert scroller.evaluate("box => (box.scrollLeft = 999, box.scrollLeft)") > 50
    assert label.bounding_box()["x"] == pytest.approx(before, abs=2)


def test_findings_by_keyboard(show, report):
    page = show(report, "#words")
    page.keyboard.type("/timer")
    expect(page.locator("#search")).to_have_value("timer")
    for key in ("ArrowDown", "j", "j", "k", "Enter"):
        page.keyboard.press(key)
    expect(page.locator(".finding:has([open])")).to_have_id(f"finding-{ranks(page)[1]}")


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
    expect(page.locator(".finding [open] .spans")).to_contain_text("write")


def test_every_member_of_a_family_links_to_its_finding(report):
    layout, meanings = Layout(report), report.heat_map.interpretations
    links = {
        frozenset(meanings[n].slots.get("minutes") for n in (cell.heat.a, cell.heat.b)): [
            entry.number for entry in cell.findings
        ]
        for cell in layout.cells
    }
    teens = [links[frozenset(pair)] for pair in [("13", "30"), ("14", "40"), ("15", "50")]]
    assert teens[0]
    assert teens == [teens[0]] * 3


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
    figures = page.locator(".coherence dd").all_text_contents()
    assert figures[:2] + figures[4:6] == [
        f"{value:.2f}" for value in (outer.mean, outer.min, inner.mean, inner.max)
    ]
    shown = {
        "Words": {"#closest-words": "right / write", "#clusters": "el em en"},
        "Coherence": {"#least-coherent": "switch on the lamp", ".figures": "Lower is better"},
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
    expect(phrases.locator(".finding .sentence").first).to_contain_text(" </script><b>it</b>")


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
    card = page.locator("#verdict")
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
    page.reload()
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
    assert page.locator(".finding").count() == 300
    for view in VIEWS:
        page.click(f"nav a[href='#{view}']")
        expect(page.locator(f"#{view}")).to_be_visible()
        assert page.evaluate("document.documentElement.scrollWidth") <= 360
