import sys
from pathlib import Path

import pytest

from confusekit import distance, process_copies
from confusekit.lint.checking import check


@pytest.fixture(autouse=True, params=["one process", "two processes"])
def processes(request, monkeypatch):
    is_allowed = request.param == "two processes" and sys.platform == "linux"
    monkeypatch.setattr(process_copies, "_is_allowed", is_allowed)


def words(result):
    return [identity.words for problem in result.problems for identity in problem.identities]


def test_only_the_new_confusion_fails_at_the_new_line(write, commit, run):
    write("g.txt", "pick\npit\ngold\n")
    commit()
    write("g.txt", "gold\n\npit\npick\n")
    assert run("check", "g.txt", "--since", "HEAD").stdout == "No problems.\n"
    result = check(write("g.txt", "gold\npit\npick\nhold\n"), since="HEAD")
    assert words(result) == [("gold", "hold")]
    assert (result.problems[0].position.line, result.problems[0].related.line) == (4, 1)


def test_a_pair_is_not_new_because_a_sentence_between_the_two_went(write, commit):
    ends = "intents:\n  a: [pick gold]\n  b: [pit hold]\n"
    limit = distance("pick gold", "pit hold") + 0.1
    before = check(write("g.yaml", ends + "  c: [pit gold]\n"), threshold=limit)
    commit()
    after = check(write("g.yaml", ends), threshold=limit)
    assert set(words(after)) - set(words(before))
    assert check("g.yaml", threshold=limit, since="HEAD").problems == ()


def test_the_work_tree_and_the_index_stay_untouched(write, git, commit):
    write("g/g.txt", "pick\npit\n")
    commit()
    git("mv", "g", "voice")
    write("voice/more.txt", "gold\nhold\n")

    def state():
        return {p: (p.read_bytes(), p.stat().st_mtime_ns) for p in Path().rglob("*") if p.is_file()}

    before = state()
    assert words(check("voice", since="main")) == [("gold", "hold")]
    assert state() == before


@pytest.mark.parametrize("earlier", [None, "intents: [", "intents: {}"])
def test_all_is_new_if_the_grammar_was_missing_or_broken(write, commit, earlier):
    if earlier:
        write("g.yaml", earlier)
    commit()
    result = check(write("g.yaml", "intents: {a: [pick], b: [pit]}"), since="HEAD")
    assert words(result) == [("pick", "pit")]
    (note,) = result.grammars[0].notes
    assert "all is new" in note and "confusekit-" not in note


def test_files_that_the_grammar_uses_are_taken_from_the_commit(write, commit):
    write("voice/g.yaml", "lexicons: [../words.lex]\nintents: {call: ['call {name}']}")
    write("words.lex", "zorblax Z AO1 R B L AE0 K S\n")
    write("names.yaml", "name: [alexander, zorblax, pick, pit]")
    write(".gitattributes", "* export-ignore\n")
    commit()
    write("words.lex", "zorblax AE2 L AH0 G Z AE1 N D ER0\n")
    write("names.yaml", "name: [alexander, zorblax, pick, pit, gold, hold]")
    result = check("voice", slots="names.yaml", since="HEAD")
    assert sorted(words(result)) == [("alexander", "zorblax"), ("gold", "hold")]


def test_the_earlier_settings_say_where_the_grammar_was(write, commit):
    write("old.txt", "pick\npit\n")
    write("confusekit.toml", "paths = 'old.txt'")
    commit()
    Path("old.txt").unlink()
    write("a.txt", "pick\n")
    write("b.txt", "pit\n")
    write("confusekit.toml", "paths = ['a.txt', 'b.txt']")
    assert check(since="HEAD").problems == ()


def test_a_later_fix_on_the_other_branch_is_not_held_against_this_one(write, git, commit):
    write("g.txt", "pick\npit\n")
    commit()
    git("branch", "feature")
    write("g.txt", "pick\n")
    commit()
    git("switch", "feature")
    assert check("g.txt", since="main").problems == ()


@pytest.mark.parametrize("ref", ["--output=made", "-h", "", "nowhere", "^HEAD", "HEAD..HEAD"])
def test_a_ref_that_is_no_commit_is_refused(write, commit, run, ref):
    write("g.txt", "pick\npit\n")
    commit()
    result = run("check", "g.txt", f"--since={ref}")
    assert result.exit_code == 2 and repr(ref) in result.stderr
    assert sorted(path.name for path in Path().iterdir()) == [".git", "g.txt"]


def test_a_link_in_the_commit_cannot_lead_out(write, commit, tmp_path_factory):
    outside = tmp_path_factory.mktemp("outside") / "private.txt"
    outside.write_text("pick\npit\n")
    Path("g.txt").symlink_to(outside)
    commit()
    Path("g.txt").unlink()
    assert words(check(write("g.txt", "pick\npit\n"), since="HEAD")) == [("pick", "pit")]


def test_since_needs_a_repository(write, run):
    result = run("check", write("g.txt", "pick\n"), "--since", "HEAD")
    assert result.exit_code == 2 and "git repository" in result.stderr
