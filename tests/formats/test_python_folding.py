"""Folding constants gives what Python gives, and never runs anything."""

from pathlib import Path

import pytest

from confusekit.errors import InputError
from confusekit.formats.python import expressions
from confusekit.formats.python.project import Project
from confusekit.formats.python.values import is_known


@pytest.fixture
def fold(write):
    def folded(code):
        path = write("a.py", code)
        return Project([path], ()).load(path).names["x"]

    return folded


@pytest.mark.parametrize(
    "code",
    [
        "x = {f'{k} {n:02}': n for n, k in enumerate('a b c'.split()) if n != 1}",
        "x = dict(zip('ab', range(2)), c=3); x.update(d=4); del x['a']",
        "a, *x, b = sorted({'d', 'c', 'b', 'a'}, key=lambda s: -ord(s))",
        "x = []\nfor n in range(9):\n  if n % 2: continue\n  if n > 5: break\n  x += [n]",
        "x, n = [], 3\nwhile n:\n  n -= 1\n  x.append('%s-%d' % ('a', n))",
        "def f(a, b=2, *c, d, **e): return [a, b, c, d, e]\nx = f(1, d=3, z=4)",
        "def f(n): return 1 if n < 2 else n * f(n - 1)\nx = f(5)",
        "def f():\n  yield 1\n  yield 2\nx = list(f())",
        "x = 0\ndef f():\n  global x\n  x = 'a b'.title()[::-1]\nf()",
        "class A:\n  def __init__(s, v): s.v = v\nclass B(A):\n"
        "  def __init__(s): super().__init__(4)\nx = B().v",
        "from typing import NamedTuple\nclass A(NamedTuple):\n  a: int\n  b: int = 2\nx = A(1).b",
        "import re\nx = re.findall('[A-Z][a-z]*', 'KeyError')",
        "x = sorted({'a': 1, 'b': 2}.keys() - {'a'}) + [isinstance('a', (str, int)) and 0 or 7]",
    ],
)
def test_folding_agrees_with_python(fold, code):
    names = {}
    exec(code, names)
    assert fold(code) == names["x"]


def test_both_branches_of_an_unknown_condition_are_kept(fold):
    assert fold("if unknown():\n  x = {'a': 1}\nelse:\n  x = {'b': 2}") == {"a": 1, "b": 2}


def test_python_2_is_read(fold):
    assert fold("try:\n  print 'a', 1\nexcept E, e:\n  raise E, 'a'\nx = ur'b'") == "b"


@pytest.mark.parametrize(
    "code",
    [
        "x = open('made.txt', 'w').write('a')",
        "import os\nx = os.mkdir('made.txt')",
        "from pathlib import Path\nx = Path('made.txt').write_text('a')",
        "x = open('other.txt').read()",
        "x = eval('1')",
        "x = '{0.__class__}'.format(1)",
        "x = ''.__class__",
        "x = 'a' * 10**10",
        "x = 9**9**9",
        "x = '%9999999999d' % 1",
        "x = list(range(10**12))",
        "import re\nx = re.match('(a+)+$', 'a' * 90 + '!')",
    ],
)
def test_nothing_is_run_opened_or_blown_up(fold, write, code):
    write("other.txt", "text")
    assert not is_known(fold(code))
    assert not Path("made.txt").exists()


def test_endless_work_is_refused(fold, monkeypatch):
    monkeypatch.setattr(expressions, "MAX_STEPS", 10_000)
    with pytest.raises(InputError, match=r"a\.py:\d: .* over 10,000 steps"):
        fold("for a in range(999):\n  for b in range(999):\n    x = b")
