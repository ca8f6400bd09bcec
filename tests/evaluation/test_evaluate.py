import json

import pytest

from confusekit.evaluation.evaluation import evaluate
from confusekit.evaluation.log_confusions import MAX_ENTRIES
from confusekit.measures.registry import MEASURES

COMMANDS = """\
said,heard,count,interpretation
pick,pick,14,take
pick,pit,6,take
pit,pit,18,dig
pit,pick,2,dig
grab,grab,9,take
grab,pick,1,take
gold,gold,9,money
gold,,1,money
umbrella,umbrella,19,shelter
umbrella,gold,1,shelter
"""


def test_a_closed_set_is_scored_by_phrase(write):
    result = evaluate(write("log.csv", COMMANDS))
    assert (result.utterances, result.words) == (80, 80)
    assert result.word_error_rate == result.sentence_error_rate == pytest.approx(11 / 80)
    # "grab" heard as "pick" is no misunderstanding.
    assert result.interpretation_error_rate == pytest.approx(10 / 80)
    assert result.commonest_confusions[0] == ("pick", "pit", 6)
    phrases, by_mean, by_least = result.rankings
    assert (phrases.unit, phrases.entries, phrases.errors) == ("phrases", 5, 10)
    assert (by_mean.entries, by_least.errors) == (4, 9)
    assert {score.measure for score in phrases.scores} == set(MEASURES)
    for score in phrases.scores:
        assert score.capture >= 0.8
        assert score.bins[0][2:] == (1, 8, 8.0)
        assert sum(item.pairs for item in score.bins) == 10
        assert sum(item.errors for item in score.bins) == 10


def test_free_text_is_aligned_by_word(write):
    log = (
        "said,heard\nturn the fan on,turn the van on\nplay some jazz,play jazz\n"
        "call my mother,call my brother now\ngo left,uh go left\n"
    )
    result = evaluate(write("log.csv", log), measure="plain")
    assert result.word_error_rate == pytest.approx(5 / 12)
    assert result.rankings[0].unit == "words"
    # Whether "brother" or "now" replaced "mother" cannot be told.
    assert result.commonest_confusions == (("fan", "van", 1),)


def test_unknown_meanings_widen_the_interpretation_error_rate(write, run):
    log = "said,heard,intent\nyes,yes,y\nno,no,n\nno,yes,n\nyes,guess,y\n"
    assert "interpretations 25.0% to 50.0%" in run("evaluate", write("a.csv", log)).stdout
    log = "said,heard,intent,heard_intent\nyes,yes,y,y\nno,no,n,n\nno,yes,n,y\nyes,guess,y,y\n"
    assert "interpretations 25.0%\n" in run("evaluate", write("b.csv", log)).stdout


def test_what_is_left_out_is_named(write):
    log = f"said,heard\non <unk>,off\noff,on\n{'on ' * 31},on\n"
    notes = " ".join(evaluate(write("log.csv", log), measure="plain", unit="phrases").notes)
    assert "'<unk>'" in notes and "too long" in notes


def test_a_log_without_errors_scores_nothing(write, run):
    result = run("evaluate", write("log.csv", "said,heard\non,on\n"))
    assert result.exit_code == 0
    assert "words 0.0%" in result.stdout and "no substitution errors" in result.stdout


def test_json_has_no_nan(write, run):
    said, heard = write("ref", "u1 on\nu2 off\n"), write("hyp", "u1 off\nu2 off\n")
    document = json.loads(run("evaluate", said, heard, "--format", "json").stdout)
    score = document["rankings"][0]["scores"][0]
    assert (document["word_error_rate"], score["capture"], score["auc"]) == (0.5, 1, None)


def test_a_bad_log_exits_with_2(write, run):
    result = run("evaluate", write("log.csv", "said,heard,count\non,off,many\n"))
    assert (result.exit_code, result.stdout) == (2, "")
    assert "log.csv:2" in result.stderr


def test_a_large_vocabulary_is_cut_to_the_words_with_most_errors(data):
    result = evaluate(data / "confusions" / "librispeech" / "transcripts.tsv", measure="plain")
    assert result.rankings[0].entries == MAX_ENTRIES
    assert any("with the most errors are used" in note for note in result.notes)


def test_the_default_beats_levenshtein_on_callers_that_no_fit_saw(data):
    path = data / "confusions" / "dstc2" / "transcripts.tsv"
    fused, plain = (evaluate(path, measure=m).rankings[0].scores[0] for m in ("fused", "plain"))
    assert fused.capture > 1.25 * plain.capture
    assert fused.auc > plain.auc
