"""Which commands the lint sets against which, and up to what distance.

With a `focus`, one side is always a command of those intents.
"""

from collections.abc import Collection

from confusekit.automata.pair_search import Roots
from confusekit.compiled_grammar import Compilation
from confusekit.forecast.prior import grammar_weights
from confusekit.grammar import tree
from confusekit.grammar.model import Command
from confusekit.grammar.sampling import Sampler

# A template with more sentences is no fixed wording.
_FEW_SENTENCES = 16


def searched_roots(
    compiled: Compilation, threshold: float, focus: Collection[str] | None
) -> list[Roots]:
    acceptor, commands = compiled.acceptor, compiled.grammar.commands
    changed, everything = _changed(compiled, focus), acceptor.root
    if not changed:
        return []
    some = everything if focus is None else acceptor.root_of(changed)
    roots = [
        Roots(some, everything, "command", threshold),
        Roots(acceptor.wildcard_root(changed), everything, "wildcard", threshold),
        Roots(acceptor.wildcard_chain_root(everything, commands), some, "wildcard", 0),
    ]
    if focus is not None:
        roots.append(Roots(acceptor.wildcard_chain_root(some, commands), everything, "wildcard", 0))
        roots.append(
            Roots(acceptor.wildcard_chain_root(everything, changed), everything, "wildcard", 0)
        )
        roots.append(Roots(acceptor.wildcard_root(commands), some, "wildcard", threshold))
    return roots


def chain_roots(
    compiled: Compilation, threshold: float, is_given: bool, focus: Collection[str] | None
) -> list[Roots]:
    """The likelier a single command is to be said, the farther its chains are sought."""
    acceptor, commands = compiled.acceptor, compiled.grammar.commands
    if not (acceptor.has_chains and _changed(compiled, focus)):
        return []
    tiers: list[tuple[list[Command], float]] = [(list(commands), threshold)]
    if not is_given:
        fixed, likely = compiled.part(_fixed_and_likely)
        high = min(threshold, compiled.scorer.measure.thresholds.high)
        tiers = [(list(commands), 0), (fixed, high), (likely, threshold)]
    everything, roots = acceptor.root, []
    chains = acceptor.chain_root(everything, everything)
    changed = acceptor.root_of(_changed(compiled, focus)) if focus is not None else everything
    new_chains = [] if focus is None else [(changed, everything), (everything, changed)]
    for singles, limit in tiers:
        is_all = len(singles) == len(commands)
        root = everything if is_all else acceptor.root_of(singles)
        some = root if focus is None else acceptor.root_of(c for c in singles if c.intent in focus)
        roots.append(Roots(some, chains, "chain", limit))
        roots += [Roots(root, acceptor.chain_root(*both), "chain", limit) for both in new_chains]
    return roots


def prepare_roots(compiled: Compilation, is_threshold_given: bool) -> None:
    """Does what `chain_roots` needs for any focus, for a caller that has to wait for the focus."""
    if compiled.acceptor.has_chains:
        compiled.acceptor.wildcard_chain_root(compiled.acceptor.root, compiled.grammar.commands)
        if not is_threshold_given:
            compiled.part(_fixed_and_likely)


def _fixed_and_likely(compiled: Compilation) -> tuple[list[Command], list[Command]]:
    sampler = Sampler(compiled.grammar, compiled.part(grammar_weights), 0)
    fixed = [c for c in compiled.grammar.commands if sampler.count(c.body) <= _FEW_SENTENCES]
    return fixed, [c for c in fixed if _holds_a_command(compiled, sampler, c.body)]


def _changed(compiled: Compilation, focus: Collection[str] | None) -> list[Command]:
    return [c for c in compiled.grammar.commands if focus is None or c.intent in focus]


def _holds_a_command(compiled: Compilation, sampler: Sampler, body: tree.Expression) -> bool:
    """Whether one of its sentences starts or ends with a whole command."""
    for text, _ in sampler.listed(body):
        words = tuple(text.split())
        for split in range(1, len(words)):
            if any(parse.outcome.leads_chain for parse in compiled.parses(words[:split])) or any(
                parse.outcome.ends_chain for parse in compiled.parses(words[split:])
            ):
                return True
    return False
