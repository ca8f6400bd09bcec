"""The W3C's SRGS 1.0 implementation report suite, and real SRGS grammars."""

import re

import pytest
from lxml import etree

from confusekit.errors import InputError
from confusekit.formats.loading import load_grammar
from confusekit.grammar.matching import match_sentence

DTMF = "a DTMF grammar has no speech"
NETWORK = "its words are in grammars on the network"
NOT_APPLICABLE = {
    **dict.fromkeys(("dtmf-full", "dtmf-sequence", "dtmf-simple", "mode-dtmf"), DTMF),
    **dict.fromkeys(("dtmf-pound-and-star", "dtmf-pound-star", "dtmf-pound-star-text"), DTMF),
    "language-dtmf-ignore": DTMF,
    "lang-ruleref": NETWORK,
}
# Each invalid grammar, with the fault for which it has to be refused.
INVALID = {
    "abnf-sih-header-no-newline": "first line",
    "conformance-5.gram": "unknown built-in",
    "conformance-6.grxml": "unknown built-in",
    "dtmf-star-no-quotes": "unexpected '*'",
    "duplicated-rulenames": "already defined",
    "duplicated-special-rulenames": "special rule",
    "language-missing": "declare its language",
    "multiple-header": "declared twice",
    "no-abnf-sih-header": "the first line must be",
    "no-abnf-sih-version": "first line",
    "no-language-no-mode": "declare its language",
    "no-namespace": "xmlns",
    "no-rules": "no rule",
    "no-version": "1.0",
    "rule-no-empty": "empty",
    "ruleref-ext-private-rule": "not public",
    "ruleref-mismatch-mediatype": "not application/srgs",
    "ruleref-mismatch-modes": "another mode",
    "ruleref-nonexistent-local": "unknown rule",
    "undefined-root": "unknown root rule",
    "unrecognized-header": "unexpected 'badstuff'",
    "uri-ref-undefined-root-referring": "no root rule",
    "wrong-abnf-sih-version": "first line",
    "wrong-repeat-abnf-symbols": "unexpected 'meta'",  # A missing ';' comes before its '*'.
    "wrong-tag-delimit-1": "unexpected '}'",
    "wrong-tag-delimit-2": "unexpected '}'",
}


def cases(path):
    """Each input, and whether it is to be accepted; read apart from the readers under test."""
    raw = path.read_bytes()
    if path.suffix == ".grxml":
        root = etree.fromstring(raw, etree.XMLParser(resolve_entities=False))
        meta = {item.get("name", ""): item.get("content") for item in root.iter("{*}meta")}
    else:
        is_wide, is_latin = b"\0" in raw, b"8859" in raw[:30]
        text = raw.decode("utf-16" if is_wide else "latin-1" if is_latin else "utf-8", "replace")
        found = re.findall(r"""meta\s+["']([\w.]+)["']\s+is\s+(["'])(.*?)\2""", text, re.S)
        meta = {name: value for name, _, value in found}
    inputs = [name for name in meta if name.startswith("in.")]
    return [(meta[name], meta[name.replace("in", "out")] != "REJECT") for name in inputs]


@pytest.fixture(scope="module")
def suite(data):
    folder = data / "grammars" / "srgs_w3c_suite" / "test"
    return {path: cases(path) for path in sorted(folder.rglob("*.gr*"))}


def fault_of(path):
    return INVALID.get(path.name) or INVALID.get(path.stem)


def test_valid_grammars_accept_and_reject_as_the_suite_says(suite):
    wrong, count = [], 0
    for path, inputs in suite.items():
        if inputs and not fault_of(path) and path.stem not in NOT_APPLICABLE:
            grammar = load_grammar(path)
            count += len(inputs)
            wrong += [
                (path.name, text)
                for text, accepted in inputs
                if bool(match_sentence(grammar, text)) != accepted
            ]
    assert wrong == []
    assert count > 200


def test_invalid_grammars_are_refused_for_their_fault(suite):
    invalid = [path for path in suite if fault_of(path)]
    assert len(invalid) >= len(INVALID)
    for path in invalid:
        assert not any(accepted for _, accepted in suite[path])
        with pytest.raises(InputError, match=re.escape(fault_of(path))) as raised:
            load_grammar(path)
        assert raised.value.position.line > 0


def test_cases_that_do_not_apply_say_why(suite):
    left_out = [path for path in suite if path.stem in NOT_APPLICABLE]
    assert {path.stem for path in left_out} == set(NOT_APPLICABLE)
    for path in left_out:
        if NOT_APPLICABLE[path.stem] == DTMF:
            with pytest.raises(InputError, match="DTMF"):
                load_grammar(path)
        else:
            assert any("not fetched" in note for note in load_grammar(path).notes)
