"""The optimiser's choice on a terminal."""

from rich.console import Group, RenderableType
from rich.text import Text

from confusekit.figures import counted
from confusekit.lexicon.words import split_words
from confusekit.report.suggestions import provenance_lines, risk_label
from confusekit.report.terminal import literal
from confusekit.rewording.optimizing import Optimization
from confusekit.rewording.selections import Selection, WordingPair

_PAIRS_SHOWN = 3
_WIDEST_NAME = 30


def render_optimization(result: Optimization) -> RenderableType:
    chosen = result.after.wordings
    title = f"Chosen: {len(chosen):,} of {counted(result.candidates, 'wording')}"
    lines = [Text(title, "bold"), *_choice_lines(result), Text()]
    first = "the first wording of each" if result.pick is None else f"the first {result.pick:,}"
    lines += _selection_lines(f"Before ({first})", result.before)
    lines += _selection_lines("After", result.after)
    if result.trades[1:]:
        lines += [
            Text("Syllables a wording (--syllables), and predicted confusion", "bold"),
            *_trade_lines(result),
            Text(),
        ]
    if result.droppable:
        lines.append(Text("To keep synonyms, drop only these; no meaning is lost", "bold"))
        lines += [*(line for pair in result.droppable for line in _drop_lines(pair)), Text()]
    search = "exact: no choice is better" if result.exact else "the best found, not proved the best"
    return Group(*lines, *provenance_lines(result.basis, ("Search", search)))


def _choice_lines(result: Optimization) -> list[Text]:
    chosen = result.after.wordings
    shown = [wording for wording in chosen if result.pick or wording.alternatives]
    before = {wording.meaning: wording.text for wording in result.before.wordings}
    is_list = all(split_words(w.meaning) == split_words(w.text) for w in shown) and result.pick
    width = min(max((len(wording.meaning) for wording in shown), default=0), _WIDEST_NAME)
    lines = []
    for wording in shown:
        old = before.get(wording.meaning, wording.text)
        note = "  (pinned)" if wording.pinned else f'  (was "{old}")' if old != wording.text else ""
        name = literal("  " if is_list else f"  {wording.meaning:<{width}}  ")
        lines.append(Text.assemble(name, literal(wording.text, "bold"), literal(note, "dim")))
    if others := len(chosen) - len(shown):
        lines.append(Text(f"  {counted(others, 'meaning')} with only one wording", "dim"))
    return lines


def _trade_lines(result: Optimization) -> list[Text]:
    chosen = result.after.syllables
    return [
        Text(f"  {t.syllables:.2f}  {t.confusion:6.2%}" + "  (chosen)" * (t.syllables == chosen))
        for t in result.trades
    ]


def _selection_lines(title: str, selection: Selection) -> list[Text]:
    figures = f"{selection.confusion:.2%}, {selection.syllables:.2f} syllables a wording"
    head = Text.assemble((f"{title}: ", "bold"), f"predicted confusion {figures}")
    return [head, *map(_pair_line, selection.closest[:_PAIRS_SHOWN]), Text()]


def _pair_line(pair: WordingPair) -> Text:
    words = literal('  "{}" / "{}"'.format(*pair.sentences))
    return Text.assemble("  ", risk_label(pair.risk, pair.distance), words)


def _drop_lines(pair: WordingPair) -> list[Text]:
    wording = literal(f'  "{pair.a.text}" from {pair.a.meaning}  ')
    rival = literal(f"  {pair.b.meaning}", "dim")
    return [
        Text.assemble(wording, literal(str(pair.a.position), "cyan")),
        Text.assemble("  ", _pair_line(pair), rival),
    ]
